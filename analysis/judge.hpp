#pragma once

#include <optional>

#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "analysis/stored_goals.hpp"

namespace portune::analysis {

/// Weighs the stored results of one problem by a goal.
class Judge {
 public:
  /// `run` must outlive it. The goal is taken as `goal_for` the problem.
  Judge(const Run& run, ProblemId problem, const Goal& goal);

  [[nodiscard]] const Run& run() const { return m_run; }
  [[nodiscard]] const Goal& goal() const { return m_goal; }

  [[nodiscard]] bool is_valid(Row row) const;
  /// Whether it is valid, and its energy is known.
  [[nodiscard]] bool has_reading(Row row) const;
  /// Nothing unless it is valid, and has all of the goal's metrics.
  [[nodiscard]] std::optional<Merit> merit(Row row) const;
  /// By the objective (analysis/score.hpp); nothing unless it is known to meet the limits.
  [[nodiscard]] std::optional<double> score(Row row) const;
  /// It must be valid.
  [[nodiscard]] Timing timing(Row row) const;

 private:
  [[nodiscard]] Figures figures(Row row) const;
  [[nodiscard]] std::optional<Interval> objective_interval(const Timing& timing) const;

  const Run& m_run;
  Goal m_goal;
  bool m_has_readings;
  /// Absent where there is nothing but time to go by, which spares a large run the work.
  std::optional<CumulativeResults> m_results;
};

}  // namespace portune::analysis
