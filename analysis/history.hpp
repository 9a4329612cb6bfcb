// Which of a run's results count, given its current versions and its goals.
#pragma once

#include <optional>
#include <vector>

#include "analysis/stored_goals.hpp"
#include "analysis/versions.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

/// What became of one configuration on one class.
struct History {
  /// The result that counts: the latest, except that only a wrong result supersedes a wrong one.
  Row current = 0;
  /// Its latest result in the search.
  std::optional<Row> last_search;
  /// Its latest result in a final round.
  std::optional<Row> last_final;
  /// The result that counted until that one.
  std::optional<Row> before_last_final;
};

/// One for each configuration that the problem allowed in its latest session, in order of first
/// appearance.
[[nodiscard]] std::vector<History> allowed_histories(const Run& run, ProblemId problem,
                                                     ClassId device_class);

/// Likewise, but a round that was held for another objective decides nothing, so its results pass
/// for those of the search.
[[nodiscard]] std::vector<History> allowed_histories(const Run& run, ProblemId problem,
                                                     ClassId device_class, const Goal& goal);

/// The results of one problem, each with `all_counters` of its configuration. So a reading outlives
/// a later result that has only a time.
class CumulativeResults {
 public:
  /// `run` must outlive it.
  CumulativeResults(const Run& run, ProblemId problem);

  [[nodiscard]] Measurement at(Row row) const;

 private:
  const Run* m_run;
  std::vector<CounterColumn> m_counters;
};

/// The result that counts for each configuration, in order of first appearance.
[[nodiscard]] std::vector<Row> current_rows(const Run& run, ProblemId problem,
                                            ClassId device_class);

/// The results that count for all current problems and all classes.
[[nodiscard]] std::vector<Row> current_rows(const Run& run);

}  // namespace portune::analysis
