// The devices that a file tells of, as if they were at hand. Each host is a rank, and memory has no
// limit.
#pragma once

#include "analysis/prediction/portability_model.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/split/tuned_results.hpp"

namespace portune::orchestrator {

/// Those of the latest session, and from earlier ones the classes that it lacks. Throws InputError
/// if the choice cannot be met.
[[nodiscard]] DevicePlan recorded_devices(const TunedResults& tuned, const DeviceChoice& choice);

/// Likewise one of each class. A model knows no hosts, so each gets one of its own.
[[nodiscard]] DevicePlan recorded_devices(const analysis::PortabilityModel& model,
                                          const DeviceChoice& choice);

}  // namespace portune::orchestrator
