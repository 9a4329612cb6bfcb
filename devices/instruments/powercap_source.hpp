// The energy counters of Intel's and AMD's processors (RAPL), through Linux's powercap files.
#pragma once

#include <filesystem>
#include <memory>

#include "devices/cores.hpp"
#include "devices/instruments/energy_meter.hpp"

namespace portune::devices {

/// The sum over the packages that hold `cores`, and their memory where it has a counter. `sysfs` is
/// what Linux mounts on /sys. Throws SystemError unless the cores make up whole packages.
[[nodiscard]] std::unique_ptr<EnergySensor> open_powercap(const std::filesystem::path& sysfs,
                                                          const Cores& cores);

}  // namespace portune::devices
