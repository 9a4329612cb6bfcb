#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "devices/opencl/api.hpp"

namespace portune::devices::opencl {

struct FoundDevice {
  cl::Device handle;
  DeviceInfo info;
};

/// The devices with a compiler, on the named platform or on all that the ICD loader knows.
[[nodiscard]] std::vector<FoundDevice> find_devices(const std::optional<std::string>& runtime = {});

[[nodiscard]] bool is_nvidia(const DeviceInfo& info);

}  // namespace portune::devices::opencl
