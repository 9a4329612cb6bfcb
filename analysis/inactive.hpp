// Which values of a stored configuration had no effect.
#pragma once

#include <string>
#include <vector>

#include "core/results/run.hpp"
#include "core/space/activity.hpp"

namespace portune::analysis {

/// The rules of a problem's latest session, parsed once for any number of its results.
class InactiveParameters {
 public:
  /// `run` must outlive it.
  InactiveParameters(const Run& run, ProblemId problem);

  [[nodiscard]] std::vector<std::string> names_in(const Values& configuration) const {
    return m_tests.inactive_names(configuration);
  }
  [[nodiscard]] std::vector<std::string> names_in(Row row) const {
    return names_in(m_run.configuration(row));
  }

  /// `name=value` for each of the others, apart by spaces.
  [[nodiscard]] std::string active_text(const Values& configuration) const {
    return m_tests.active_assignments(configuration);
  }
  [[nodiscard]] std::string active_text(Row row) const {
    return active_text(m_run.configuration(row));
  }

 private:
  const Run& m_run;
  ActivityTests m_tests;
};

/// For a single result.
[[nodiscard]] std::string active_text(const Run& run, Row row);

}  // namespace portune::analysis
