// What a goal asks of the devices.
#pragma once

#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/tuning/deadlines.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// Ends the search earlier if its finals are metered, by up to half of the time.
[[nodiscard]] Deadlines leave_time_for_readings(const TuningPlan& plan, Deadlines deadlines);

/// Whether the plan needs a metric that not every device has.
[[nodiscard]] bool needs_offers(const TuningPlan& plan);

/// Whether it has counters from each instrument that `--counters` would use on the examined device.
[[nodiscard]] bool is_fully_watched(const Measurement& measurement, const PlannedDevice& device);

/// Throws InputError, with the reason, unless the examined devices can measure all that the plan
/// needs.
void require_metrics(const TuningPlan& plan, const DevicePlan& devices);

}  // namespace portune::orchestrator
