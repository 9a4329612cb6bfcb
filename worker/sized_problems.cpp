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

/// As the end of a message.
std::string whereabouts_of(const ListedSize& size) {
  if (size.requests.empty()) {
    return "";
  }
  return fmt::format(" (at the size {}{}{})", fmt::join(size.requests, ","),
                     size.place.empty() ? "" : ", from ", size.place);
}

/// A single child serves all sizes.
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

SizedProblems describe_at(ProblemRequest request, std::span<const ListedSize> sizes) {
  Describer describer;
  std::set<std::map<std::string, std::int64_t>> seen;
  SizedProblems all;
  for (const ListedSize& size : sizes) {
    try {
      if (all.problems.empty()) {
        request.sizes = size.requests;
        all.bundle = gather_problem(request);
      }
      all.bundle.size_requests = size.requests;
      ProblemDescription description = describer.describe(all.bundle);
      if (seen.insert(description.sizes).second) {
        all.problems.push_back({size, std::move(description)});
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}", error.what(), whereabouts_of(size)));
    }
  }
  return all;
}

}  // namespace portune::worker
