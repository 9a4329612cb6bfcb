// When each device was at work.
#pragma once

#include <cstddef>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis::report {

/// When a problem was being worked on.
struct Turn {
  ProblemId problem = 0;
  double begin_s = 0;
  double end_s = 0;
};

struct DeviceUse {
  DeviceId device = 0;
  /// For each equal slice of the timeline, the share that it spent verifying and timing.
  std::vector<double> busy;
};

/// A run's clock, without the pauses between its sessions.
struct Timeline {
  double length_s = 0;
  std::vector<Turn> turns;
  /// Those that took part in a session whose results say when they arrived, ascending.
  std::vector<DeviceUse> devices;
};

[[nodiscard]] Timeline timeline(const Run& run, std::size_t slice_count);

}  // namespace portune::analysis::report
