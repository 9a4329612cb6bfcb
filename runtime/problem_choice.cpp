#include "runtime/problem_choice.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "store/data.hpp"

namespace portune::runtime {

Run read_results(const std::filesystem::path& path, std::string_view problem) {
  store::FallbackNames names;
  if (!problem.empty()) {
    names.problem = problem;
  }
  return store::read_data_file(path, names).run;
}

std::string chosen_problem(const std::set<std::string>& names, std::string_view problem,
                           const std::filesystem::path& path) {
  if (names.empty()) {
    throw InputError(fmt::format("{} has no valid result", path.string()));
  }
  if (problem.empty() && names.size() == 1) {
    return *names.begin();
  }
  if (!names.contains(std::string(problem))) {
    throw InputError(fmt::format("{} has {}:\n  {}", path.string(),
                                 problem.empty()
                                     ? "several problems; name one"
                                     : fmt::format("no valid result for '{}', only for", problem),
                                 fmt::join(names, "\n  ")));
  }
  return std::string(problem);
}

}  // namespace portune::runtime
