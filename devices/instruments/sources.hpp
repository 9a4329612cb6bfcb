// All that can watch a device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "devices/instruments/instrument.hpp"

namespace portune::devices {

struct Source {
  enum class Kind : std::uint8_t {
    /// Reads energy. One meter suits each device.
    meter,
    /// Cannot change how a launch goes.
    onlooker,
    /// Takes part in launches, and so may slow or break them.
    profiler,
  };

  /// As in Counter::source.
  std::string name;
  Kind kind = Kind::onlooker;
  std::vector<std::string> counters;
  /// Whether it is meant for such a device.
  bool (*suits)(const DeviceInfo&) = nullptr;
  /// The device must be open. Throws SystemError with the obstacle.
  std::unique_ptr<Instrument> (*open)(const DeviceInfo&) = nullptr;
};

/// Those that devices/CMakeLists.txt names, in the order in which they should watch.
[[nodiscard]] std::vector<Source> all_sources();
/// Those of them that suit the device.
[[nodiscard]] std::vector<Source> sources_for(const DeviceInfo& device);

/// The `name` of each row of a source's table.
[[nodiscard]] std::vector<std::string> names_in(const auto& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& row : table) {
    names.emplace_back(row.name);
  }
  return names;
}

}  // namespace portune::devices
