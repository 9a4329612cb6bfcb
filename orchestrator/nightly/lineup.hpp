// Who runs in a problem's heats, and where more are needed. It goes by the run alone, so a resumed
// night decides as the first would have.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/regression.hpp"
#include "core/results/run.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// The baseline's winner on the hardware that `device` is, if the plan still allows it. Parameters
/// that have been added since take their defaults.
[[nodiscard]] std::optional<Values> last_winner(const TuningPlan& plan, const Run& baseline,
                                                const DeviceRecord& device);

/// The default, every class's winner, the best single configuration, `last_winners`, and whoever
/// has run in a heat before. Empty if no class has a winner.
[[nodiscard]] std::vector<Values> lineup_of(const Run& run, ProblemId problem,
                                            std::span<const Values> last_winners);

/// How a line-up stands on one class.
struct HeatTally {
  /// Those that have not failed there.
  std::vector<Values> runners;
  /// The fewest that any of them has had.
  std::size_t heats = 0;
  std::size_t rechecks = 0;
  /// Whether the latest result of each is a heat, so that heats decide the winner.
  bool is_current = true;
};

[[nodiscard]] HeatTally tally(const Run& run, ProblemId problem, ClassId device_class,
                              std::span<const Values> lineup);

/// Whether more heats could show a regression, or are needed to confirm one.
[[nodiscard]] bool looks_slow(const analysis::Comparison& comparison);

/// The problems that look slow, once each and worst first: the suspects, which lack only their
/// rechecks to be regressions, and then the others, each by their ratios.
[[nodiscard]] std::vector<std::string> recheck_order(
    std::span<const analysis::Comparison> comparisons);

}  // namespace portune::orchestrator
