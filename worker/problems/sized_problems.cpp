#include "worker/problems/sized_problems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "core/t1/t1.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"
#include "worker/problems/survey.hpp"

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

ProblemBundle SizedProblems::bundle_at(const ListedSize& size) const {
  if (has_data_named_by_size(bundle)) {
    ProblemRequest own = request;
    own.sizes = size.requests;
    return gather_problem(own);
  }
  ProblemBundle own = bundle;
  own.size_requests = size.requests;
  return own;
}

SizedProblems describe_at(ProblemRequest request, std::span<const ListedSize> sizes) {
  Describer describer;
  std::set<std::string> seen;
  SizedProblems all{.request = std::move(request)};
  for (const ListedSize& size : sizes) {
    try {
      if (all.problems.empty() || has_data_named_by_size(all.bundle)) {
        all.request.sizes = size.requests;
        all.bundle = gather_problem(all.request);
      }
      all.bundle.size_requests = size.requests;
      ProblemDescription description = describer.describe(all.bundle);
      if (seen.insert(coordinates_of(description.identity, description.sizes)).second) {
        all.problems.push_back({size, std::move(description)});
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}", error.what(), whereabouts_of(size)));
    }
  }
  return all;
}

std::vector<Parameter> defining_parameters(const ProblemRequest& request) {
  const std::optional<std::string> file = t1_file_of(request);
  return file ? t1::defining_parameters(*file) : std::vector<Parameter>();
}

Space space_at(ProblemRequest request, const ListedSize& size) {
  request.sizes = size.requests;
  SpaceDefinition definition = read_space(request);
  try {
    return Space(std::move(definition));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", request.name, error.what()));
  }
}

PossibleVariants possible_variants(const ProblemRequest& request, std::span<const ListedSize> sizes,
                                   std::span<const Parameter> defining) {
  if (defining.empty()) {
    return {.sizes = {sizes.begin(), sizes.end()}};
  }
  std::vector<ListedSize> all;
  for (const ListedSize& size : sizes) {
    std::ranges::move(variants_at(size, defining), std::back_inserter(all));
    if (all.size() > most_listed_sizes) {
      throw InputError(fmt::format(
          "the sizes and the defining parameters make more than the limit of {} problems",
          most_listed_sizes));
    }
  }
  // A variant that is ruled out need not have data, so it is never loaded.
  PossibleVariants possible;
  for (const ListedSize& variant : all) {
    try {
      if (space_at(request, variant).size() > 0) {
        possible.sizes.push_back(variant);
      } else {
        possible.notes.push_back(
            fmt::format("{} is left out: no configuration meets all the conditions",
                        fmt::join(variant.requests, ",")));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}", error.what(), whereabouts_of(variant)));
    }
  }
  if (possible.sizes.empty()) {
    throw InputError(request.name + ": no configuration meets all the conditions");
  }
  return possible;
}

}  // namespace portune::worker
