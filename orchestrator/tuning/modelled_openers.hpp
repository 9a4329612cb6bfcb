// Lets the cost model choose what a GPU tries first.
#pragma once

#include <span>
#include <vector>

#include "core/results/run.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// For each of `classes_in` the devices: the few that the model expects to serve the goal best,
/// among the configurations that are valid on another class of the run and have counts. A class
/// gets none unless it is a GPU's and has been probed, and nor does a strategy that takes no
/// advice.
[[nodiscard]] std::vector<std::vector<Values>> modelled_openers(
    const TuningPlan& plan, const Run& run, std::span<const PlannedDevice> devices);

}  // namespace portune::orchestrator
