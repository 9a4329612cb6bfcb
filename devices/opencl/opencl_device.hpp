#pragma once

#include <memory>

#include "core/device.hpp"

namespace portune::devices::opencl {

/// As devices::open_device. With `copies_directly`, queued copies on PoCL's CPU bypass the runtime.
[[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& info, Pulse pulse,
                                           bool copies_directly);

}  // namespace portune::devices::opencl
