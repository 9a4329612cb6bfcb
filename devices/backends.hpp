// The way in to all back ends. Calling any of this loads vendors' drivers, so ranks never do.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/device.hpp"

namespace portune::devices {

/// Sets what runtimes read from the environment, so it must come before anything else here.
/// Compiler caches go into `scratch` unless the user has placed them.
void configure_runtimes(const std::filesystem::path& scratch);
/// Likewise, for the number of threads that a CPU device starts.
void set_cpu_threads(std::uint32_t count);
/// Likewise, for a process that only builds and whose launches are never timed.
void configure_for_compiling();
/// Likewise, for a process that queues a few small copies between any two launches.
void configure_for_halos();

/// Those of OpenCL, then those of CUDA. An NVIDIA card is in both, with the same addresses.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

/// Finds the device by its runtime, model and address. Throws SystemError if it has gone.
[[nodiscard]] std::unique_ptr<Device> open_device(const DeviceInfo& info, Pulse pulse);

}  // namespace portune::devices
