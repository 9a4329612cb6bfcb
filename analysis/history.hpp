// Which of a run's results count.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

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

/// The result that counts for each configuration, in order of first appearance.
[[nodiscard]] std::vector<Row> current_rows(const Run& run, ProblemId problem,
                                            ClassId device_class);

/// The results that count for all current problems and all classes.
[[nodiscard]] std::vector<Row> current_rows(const Run& run);

/// The latest session under each problem's name, in the order in which the names first appear.
/// The version that it refers to is the current one.
[[nodiscard]] std::vector<SessionId> latest_sessions(const Run& run);

/// The current version of the problem with that name.
[[nodiscard]] std::optional<ProblemId> current_version(const Run& run, std::string_view name);

/// The problem must have had one.
[[nodiscard]] const SessionRecord& latest_session(const Run& run, ProblemId problem);

/// The classes that took part in the problem, with or without a result.
[[nodiscard]] std::vector<ClassId> classes_of(const Run& run, ProblemId problem);

}  // namespace portune::analysis
