// The devices on which users' own programs run. Nothing is opened on them: a run is only told
// which is its own.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"

namespace portune::devices {

/// A host's cores, however many it is given later.
[[nodiscard]] DeviceInfo program_cpu(std::string model);

/// One for each of CUDA's among `kernel_devices`.
[[nodiscard]] std::vector<DeviceInfo> cuda_cards(std::span<const DeviceInfo> kernel_devices);
/// In the order of their numbers. It loads HIP's runtime, so ranks never call it.
[[nodiscard]] std::vector<DeviceInfo> hip_cards();

/// The environment that confines a run to the device. Throws SystemError if it has gone.
[[nodiscard]] std::map<std::string, std::string> variables_for(const DeviceInfo& device);

}  // namespace portune::devices
