// What a run's sessions looked for, and what else a goal could ask of their results.
#pragma once

#include <string>
#include <vector>
#include "analysis/goal.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

/// The goal as it applies to the problem: with its own derived metrics or, if it has none, those
/// that are stored.
[[nodiscard]] Goal goal_for(const Run& run, ProblemId problem, const Goal& goal);
/// With the derived metrics that the session had.
[[nodiscard]] Goal goal_of(const Run& run, SessionId session);
/// That of the problem's latest session, which it must have had, with today's derived metrics.
[[nodiscard]] Goal latest_goal(const Run& run, ProblemId problem);
/// For each session, whether it was the problem's and had this goal.
[[nodiscard]] std::vector<bool> sessions_with(const Run& run, ProblemId problem, const Goal& goal);
/// Likewise, for any goal that ranks configurations as this one does.
[[nodiscard]] std::vector<bool> sessions_ranking_like(const Run& run, ProblemId problem,
                                                      const Goal& goal);

/// The metrics that any result has.
[[nodiscard]] std::vector<std::string> metrics_of(const Run& run);

}  // namespace portune::analysis
