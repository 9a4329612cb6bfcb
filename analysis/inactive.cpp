#include "analysis/inactive.hpp"

#include <algorithm>

#include "analysis/versions.hpp"
#include "core/results/session_terms.hpp"

namespace portune::analysis {

InactiveParameters::InactiveParameters(const Run& run, ProblemId problem) : m_run(run) {
  const ProblemRecord& record = run.problems()[problem];
  std::optional<SessionTerms> terms = terms_of(latest_session(run, problem));
  if (terms && names_of(terms->space.parameters) == record.parameters) {
    terms->space.constants.insert(record.sizes.begin(), record.sizes.end());
    m_tests.emplace(terms->space);
  }
}

std::vector<std::string> InactiveParameters::names_in(Row row) const {
  std::vector<std::string> names;
  if (m_tests) {
    for (const std::size_t i : m_tests->inactive_in(m_run.configuration(row))) {
      names.push_back(m_run.problems()[m_run.problem(row)].parameters[i]);
    }
  }
  return names;
}

std::string InactiveParameters::active_text(Row row) const {
  std::vector<std::string> names = m_run.problems()[m_run.problem(row)].parameters;
  Values values = m_run.configuration(row);
  for (const std::string& name : names_in(row)) {
    const auto place = std::ranges::find(names, name);
    values.erase(values.begin() + (place - names.begin()));
    names.erase(place);
  }
  return portune::to_text(names, values);
}

std::string active_text(const Run& run, Row row) {
  return InactiveParameters(run, run.problem(row)).active_text(row);
}

}  // namespace portune::analysis
