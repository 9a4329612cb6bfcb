// Which of a run's results count.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/goal.hpp"
#include "core/run.hpp"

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

/// One for each configuration, in order of first appearance.
[[nodiscard]] std::vector<History> histories(const Run& run, ProblemId problem,
                                             ClassId device_class);

/// Those of them that the problem allowed in its latest session.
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

/// The latest session under each problem's name, or if it `has_many_sizes`, at each size. They are
/// in the order in which the names first appear, and the versions that they refer to are current.
[[nodiscard]] std::vector<SessionId> latest_sessions(const Run& run);

/// The current version of the problem with that name.
[[nodiscard]] std::optional<ProblemId> current_version(const Run& run, std::string_view name);

/// For both, the problem must have had one.
[[nodiscard]] SessionId latest_session_id(const Run& run, ProblemId problem);
[[nodiscard]] const SessionRecord& latest_session(const Run& run, ProblemId problem);

/// The goal as it applies to the problem: with its own derived metrics or, if it has none, those
/// that are stored.
[[nodiscard]] Goal goal_for(const Run& run, ProblemId problem, const Goal& goal);

/// With the derived metrics that the session had.
[[nodiscard]] Goal goal_of(const Run& run, SessionId session);

/// That of the problem's latest session, which it must have had, with today's derived metrics.
[[nodiscard]] Goal latest_goal(const Run& run, ProblemId problem);

/// For each session, whether it was the problem's and had this goal.
[[nodiscard]] std::vector<bool> sessions_with(const Run& run, ProblemId problem, const Goal& goal);

/// The metrics that any result has.
[[nodiscard]] std::vector<std::string> metrics_of(const Run& run);

/// Nothing if no device of the run is of that class.
[[nodiscard]] std::optional<ClassId> find_class(const Run& run, const DeviceClass& device_class);

/// The classes that took part in the problem, with or without a result.
[[nodiscard]] std::vector<ClassId> classes_of(const Run& run, ProblemId problem);

}  // namespace portune::analysis
