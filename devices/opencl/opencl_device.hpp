#pragma once

#include <memory>

#include "core/device.hpp"

namespace portune::devices::opencl {

/// As devices::open_device.
[[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& info, Pulse pulse);

}  // namespace portune::devices::opencl
