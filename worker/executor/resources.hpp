// Whether a launch can run at all. It is ruled out only where the device is certain to refuse.
#pragma once

#include <optional>
#include <string>

#include "core/device.hpp"
#include "worker/problems/geometry.hpp"

namespace portune::worker {

/// What can be told before compiling.
[[nodiscard]] std::optional<std::string> obstacle_to(const Grid& grid, const DeviceLimits& limits);

/// What only the built kernel tells: its own local memory, and its registers. Throws a
/// ConfigurationFailure with Status::invalid.
void require_resources(const Launch& launch, const Footprint& footprint, const DeviceInfo& device);

}  // namespace portune::worker
