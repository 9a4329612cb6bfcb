#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/history.hpp"
#include "core/results/run.hpp"
#include "core/space/space.hpp"

namespace portune::orchestrator {

/// The results of one problem on one class, as a space whose every point has been measured.
class RecordedTable {
 public:
  /// `run` must outlive it.
  RecordedTable(const Run& run, ProblemId problem, ClassId device_class);

  [[nodiscard]] const Run& run() const { return *m_run; }
  [[nodiscard]] ProblemId problem() const { return m_problem; }
  [[nodiscard]] ClassId device_class() const { return m_class; }

  [[nodiscard]] const Space& space() const { return m_space; }
  /// By point.
  [[nodiscard]] std::span<const Row> rows() const { return m_rows; }
  /// With any reading that an earlier result of the configuration has.
  [[nodiscard]] Measurement measurement(Row row) const { return m_results.at(row); }
  /// The least value of the objective. Nothing if no valid configuration meets the limits.
  [[nodiscard]] std::optional<double> optimum(const analysis::Goal& goal = {}) const;

 private:
  const Run* m_run;
  ProblemId m_problem;
  ClassId m_class;
  std::vector<Row> m_rows;
  Space m_space;
  analysis::CumulativeResults m_results;
};

/// One for the current version of each problem on each class that has results.
[[nodiscard]] std::vector<RecordedTable> tables_in(const Run& run);

}  // namespace portune::orchestrator
