#pragma once

#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/tuning/observer.hpp"

namespace portune::orchestrator {

/// Finds the devices that the options choose, and examines or probes them if the plan needs that.
/// The plan learns what to gather for its metrics.
/// Throws if there is none, or one cannot measure what the plan asks for.
[[nodiscard]] DevicePlan prepare_devices(const TuneOptions& options, TuningPlan& plan,
                                         Cluster& cluster, Observer& observer,
                                         const Stopwatch& since_start);

}  // namespace portune::orchestrator
