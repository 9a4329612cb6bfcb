#include "analysis/inactive.hpp"

#include <algorithm>
#include <optional>

#include "analysis/versions.hpp"
#include "core/session_terms.hpp"
#include "core/space/activity.hpp"

namespace portune::analysis {

std::vector<std::string> inactive_parameters(const Run& run, Row row) {
  const ProblemRecord& problem = run.problems()[run.problem(row)];
  std::optional<SessionTerms> terms = terms_of(latest_session(run, run.problem(row)));
  if (!terms || names_of(terms->space.parameters) != problem.parameters) {
    return {};
  }
  terms->space.constants.insert(problem.sizes.begin(), problem.sizes.end());
  std::vector<std::string> names;
  for (const std::size_t i : ActivityTests(terms->space).inactive_in(run.configuration(row))) {
    names.push_back(problem.parameters[i]);
  }
  return names;
}

std::string active_text(const Run& run, Row row) {
  std::vector<std::string> names = run.problems()[run.problem(row)].parameters;
  Values values = run.configuration(row);
  for (const std::string& name : inactive_parameters(run, row)) {
    const auto place = std::ranges::find(names, name);
    values.erase(values.begin() + (place - names.begin()));
    names.erase(place);
  }
  return portune::to_text(names, values);
}

}  // namespace portune::analysis
