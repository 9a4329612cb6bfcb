#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "devices/opencl/api.hpp"
#include "devices/vendor.hpp"

namespace portune::devices::opencl {

inline constexpr const char* backend_name = "opencl";

struct FoundDevice {
  cl::Device handle;
  DeviceInfo info;
};

/// The devices with a compiler, on the named platform or on all that the ICD loader knows.
[[nodiscard]] std::vector<FoundDevice> find_devices(const std::optional<std::string>& runtime = {});

}  // namespace portune::devices::opencl
