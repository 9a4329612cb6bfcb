// What the portability model learns from, and what it is asked with.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection.hpp"
#include "analysis/standings.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

/// How large a workload is.
struct Extent {
  std::map<std::string, std::int64_t> sizes;
  std::optional<Work> work;
  /// Of all its buffers, which stand in for undeclared work when sizes are compared. 0 if unknown.
  double buffer_bytes = 0;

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

/// One for each of a version's `standings` that has a winner, with all that the run knows of its
/// configuration.
[[nodiscard]] std::vector<Observation> winners_of(const Run& run, ProblemId version,
                                                  std::span<const Standing> standings);

/// The fastest configuration of each problem, at each size, on each class that has one. In foreign
/// data, repeats are reduced to medians, and sizes are the column `size` and `size_columns`.
[[nodiscard]] std::vector<Observation> observations_in(const Run& run,
                                                       const Selection& selection = {},
                                                       std::vector<std::string> size_columns = {});

/// One for each workload, size and class, with the median of each number. They keep their order.
[[nodiscard]] std::vector<Observation> without_repeats(std::vector<Observation> observations);

/// One for each of the run's classes, in their order.
[[nodiscard]] std::vector<DeviceProfile> profiles_in(const Run& run);

/// As `class_labels`.
[[nodiscard]] std::vector<std::string> labels_of(std::span<const DeviceProfile> profiles);

}  // namespace portune::analysis
