// What a goal and metrics ask of the devices.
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

/// Has the plan read the sensors and instruments that its metrics need, and returns notes on what
/// the examined devices lack. Throws InputError, with the reason, if the goal needs that, or if a
/// name is unknown.
[[nodiscard]] std::vector<std::string> provide_for_metrics(TuningPlan& plan,
                                                           const DevicePlan& devices);

/// Passes what `provide_for_metrics` made of `model` on to the plan for another size.
void gather_like(TuningPlan& plan, const TuningPlan& model);

}  // namespace portune::orchestrator
