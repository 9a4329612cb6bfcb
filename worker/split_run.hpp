// One run of a workload, split along its axis over several executors of this rank.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "worker/settings.hpp"

namespace portune::worker {

struct Share {
  DeviceInfo device;
  Values configuration;
  Range slices;
};

/// The shares must cover the axis in order, and agree in every Parameter::uniform. Returns each
/// buffer's final contents, indexed by BufferId. Throws SystemError if any executor fails.
[[nodiscard]] std::vector<std::string> run_split(const ProblemBundle& bundle,
                                                 std::span<const Share> shares,
                                                 const MeasuringSettings& settings);

}  // namespace portune::worker
