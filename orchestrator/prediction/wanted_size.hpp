// What `--size` means for a workload that is known from its results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/prediction/portability_model.hpp"
#include "core/problem.hpp"

namespace portune::orchestrator {

class WantedSize {
 public:
  /// From `--size` and `--workload`. Throws InputError if that problem does not load.
  WantedSize(std::vector<std::string> requests, const std::optional<std::string>& problem);

  /// The names that the requests assign to, which in a table may be any columns.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Asks the problem itself if it is the given one, is built in, or is a T1 file that `run` holds.
  /// Otherwise only the measured sizes are known, and no work. Throws InputError.
  [[nodiscard]] analysis::Query query_for(std::vector<analysis::Observation> measured,
                                          const Run& run) const;

  /// The version of the problem `name` that `run` holds at this size, with its present code.
  /// Failing that, it is one that was tuned with the same words.
  [[nodiscard]] std::optional<ProblemId> version_in(const Run& run, const std::string& name) const;

  /// That of the given problem.
  [[nodiscard]] const std::optional<std::string>& problem_name() const { return m_problem_name; }

 private:
  std::vector<std::string> m_requests;
  std::optional<ProblemBundle> m_problem;
  std::optional<std::string> m_problem_name;
};

}  // namespace portune::orchestrator
