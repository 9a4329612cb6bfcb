#include "analysis/inactive.hpp"

#include <optional>

#include "analysis/versions.hpp"
#include "core/results/session_terms.hpp"

namespace portune::analysis {
namespace {

/// With no rules if the latest session did not store its space.
SpaceDefinition recorded_space(const Run& run, ProblemId problem) {
  const ProblemRecord& record = run.problems()[problem];
  std::optional<SessionTerms> terms = terms_of(latest_session(run, problem));
  if (terms && names_of(terms->space.parameters) == record.parameters) {
    terms->space.constants.insert(record.sizes.begin(), record.sizes.end());
    return std::move(terms->space);
  }
  SpaceDefinition space;
  for (const std::string& name : record.parameters) {
    space.parameters.push_back({.name = name});
  }
  return space;
}

}  // namespace

InactiveParameters::InactiveParameters(const Run& run, ProblemId problem)
    : m_run(run), m_tests(recorded_space(run, problem)) {}

std::string active_text(const Run& run, Row row) {
  return InactiveParameters(run, run.problem(row)).active_text(row);
}

}  // namespace portune::analysis
