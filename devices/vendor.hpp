#pragma once

#include "core/device.hpp"

namespace portune::devices {

inline constexpr const char* cuda_backend_name = "cuda";

[[nodiscard]] inline bool is_driven_by_cuda(const DeviceInfo& info) {
  return info.device_class.backend == cuda_backend_name;
}

/// Through OpenCL or through CUDA.
[[nodiscard]] inline bool is_nvidia(const DeviceInfo& info) {
  return info.device_class.runtime == "NVIDIA CUDA";
}

}  // namespace portune::devices
