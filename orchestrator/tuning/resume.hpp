// What a run's earlier sessions mean for this one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/run.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/scheduler/search.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// The stored version of the problem that is exactly this one.
[[nodiscard]] std::optional<ProblemId> find_version(const Run& run, const ProblemRecord& problem);

/// Says what has changed, if stored results do not hold for the plan or on these devices.
[[nodiscard]] std::vector<std::string> staleness_notes(const Run& run, const TuningPlan& plan,
                                                       std::span<const PlannedDevice> devices);

/// As SessionRecord::excluded_rows.
[[nodiscard]] std::vector<std::uint64_t> excluded_rows(const Run& run, ProblemId problem,
                                                       const Space& allowed);

/// Where the user's defaults leave a choice, keeps the last session's, on which its results rest.
void keep_default(TuningPlan& plan, const Run& run);

/// Tells `search` of the stored results that still hold on the device's class, and of
/// configurations that were running when a session died. A timeout does not hold under a longer
/// limit, and a result without the counters that the plan asks for is measured again.
void restore(Search& search, const Run& run, ProblemId problem, const PlannedDevice& device,
             const TuningPlan& plan);

}  // namespace portune::orchestrator
