#include "worker/sized_problems.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>
#include <utility>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/file_io.hpp"
#include "worker/child.hpp"
#include "worker/scratch.hpp"
#include "worker/survey.hpp"

namespace portune::worker {
namespace {

class Describer {
 public:
  ProblemDescription describe(const ProblemBundle& bundle) {
    // A T1 file holds no code to be kept out of this process.
    if (bundle.format == ProblemFormat::t1) {
      return describe_problem(bundle);
    }
    Child& child = m_child ? *m_child : m_child.emplace(m_scratch.path(), MeasuringSettings());
    const std::filesystem::path file = m_scratch.path() / "problem";
    write_file(file, wire::encode(bundle));
    child.ask(request::Describe{file});
    return get<reply::Description>(reply_or_throw(child.await())).description;
  }

 private:
  Scratch m_scratch{unique_name()};
  std::optional<Child> m_child;
};

}  // namespace

std::vector<SizedProblem> describe_at(ProblemBundle bundle, std::span<const ListedSize> sizes) {
  Describer describer;
  std::set<std::map<std::string, std::int64_t>> seen;
  std::vector<SizedProblem> problems;
  for (const ListedSize& size : sizes) {
    bundle.size_requests = size.requests;
    try {
      ProblemDescription description = describer.describe(bundle);
      if (seen.insert(description.sizes).second) {
        problems.push_back({size, std::move(description)});
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}at the size {}: {}", size.place,
                                   size.place.empty() ? "" : ": ", fmt::join(size.requests, ","),
                                   error.what()));
    }
  }
  return problems;
}

}  // namespace portune::worker
