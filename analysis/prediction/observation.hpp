// What the portability model learns from, and what it is asked with.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/run.hpp"

namespace portune::analysis {

/// How large a workload is.
struct Extent {
  std::map<std::string, std::int64_t> sizes;
  std::optional<Work> work;

  bool operator==(const Extent&) const = default;
};

/// A workload's time at one size on one class of device.
struct Observation {
  std::string workload;
  /// Workloads that are too alike to test each other share one.
  std::string application;
  Extent extent;
  DeviceClass device;
  double time_ms = 0;
  std::vector<Counter> counters;
};

/// A class of device, with what the probe found if it was probed.
struct DeviceProfile {
  DeviceClass device_class;
  std::vector<Counter> attributes;
};

/// That of a valid result, with all that the run knows of its configuration.
[[nodiscard]] Observation observation_at(const Run& run, Row row);

/// The winner of each problem, at each size, on each class that has one.
[[nodiscard]] std::vector<Observation> observations_in(const Run& run);

/// One for each of the run's classes, in their order.
[[nodiscard]] std::vector<DeviceProfile> profiles_in(const Run& run);

}  // namespace portune::analysis
