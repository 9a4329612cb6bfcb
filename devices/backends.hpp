// The way in to all back ends. Calling any of this loads vendors' drivers, so ranks never do.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace portune::devices {

/// Sets what runtimes read from the environment, so it must come before anything else here.
/// Compiler caches go into `scratch` unless the user has placed them.
void configure_runtimes(const std::filesystem::path& scratch);
/// Likewise, for the number of threads that a CPU device starts.
void set_cpu_threads(std::uint32_t count);
/// Likewise, for a process that opens a device only for compiling.
void configure_for_compiling();

/// What a process opens a device for.
enum class Purpose : std::uint8_t {
  timing,
  /// Only builds, and launches that are never timed.
  compiling,
  /// A part of a split job, which queues a few small copies between any two launches.
  trading_halos,
};

/// A programming interface for devices.
struct Backend {
  /// The DeviceClass::backend of its devices.
  std::string_view name;
  /// Those of this host. Without its driver or its hardware there are none, which is no error.
  std::vector<DeviceInfo> (*list)() = nullptr;
  /// As `open_device`.
  std::unique_ptr<Device> (*open)(const DeviceInfo&, Pulse, Purpose) = nullptr;
};

/// Those that devices/CMakeLists.txt names.
[[nodiscard]] std::vector<Backend> all_backends();

/// Those of each back end in turn. An NVIDIA card is in two, with the same addresses.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

/// Finds the device by its runtime, model and address. Throws SystemError if it has gone.
[[nodiscard]] std::unique_ptr<Device> open_device(const DeviceInfo& info, Pulse pulse,
                                                  Purpose purpose = Purpose::timing);

}  // namespace portune::devices
