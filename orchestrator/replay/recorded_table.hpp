#pragma once

#include <optional>
#include <vector>

#include "core/run.hpp"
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
  [[nodiscard]] Row row_of(PointIndex point) const { return m_rows[point]; }
  /// Nothing if every configuration failed.
  [[nodiscard]] std::optional<double> optimum_ms() const;

 private:
  const Run* m_run;
  ProblemId m_problem;
  ClassId m_class;
  /// By point.
  std::vector<Row> m_rows;
  Space m_space;
};

}  // namespace portune::orchestrator
