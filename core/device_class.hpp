#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace portune {

/// The numbers are stored in files.
enum class DeviceKind : std::uint8_t { cpu = 0, gpu = 1, accelerator = 2 };

/// Devices that agree in all of this are interchangeable: they share a search and a winner.
struct DeviceClass {
  std::string model;
  DeviceKind kind = DeviceKind::cpu;
  /// The programming interface, such as "opencl".
  std::string backend;
  /// The implementation of that interface, such as "Portable Computing Language".
  std::string runtime;
  std::string driver;
  std::uint32_t compute_units = 0;
  /// Zero where unknown.
  std::uint32_t power_limit_w = 0;

  bool operator==(const DeviceClass&) const = default;

  static auto fields(auto& self) {
    return std::tie(self.model, self.kind, self.backend, self.runtime, self.driver,
                    self.compute_units, self.power_limit_w);
  }
};

}  // namespace portune
