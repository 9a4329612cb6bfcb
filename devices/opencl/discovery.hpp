#pragma once

#include <vector>

#include "core/device.hpp"
#include "devices/opencl/api.hpp"

namespace portune::devices::opencl {

struct FoundDevice {
  cl::Device handle;
  DeviceInfo info;
};

/// Every device with a compiler, on every platform that the ICD loader knows.
[[nodiscard]] std::vector<FoundDevice> find_devices();

[[nodiscard]] bool is_nvidia(const DeviceInfo& info);

}  // namespace portune::devices::opencl
