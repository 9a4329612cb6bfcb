// What a job looks like to those who divide it, found without a device.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "core/support/api_fields.hpp"

namespace portune::worker {

/// A workload under one configuration.
struct Outline {
  std::int64_t extent = 1;
  /// Without their checks.
  std::vector<Buffer> buffers;
  /// Those that are checked.
  std::vector<BufferId> outputs;
  /// How many of those have no reference.
  std::size_t unreferenced = 0;
  Plan plan;
  /// Those of each Parameter::uniform. The parts of a job must agree in all so far.
  Values uniform_values;
  /// For each phase of a step in the middle of a run, as far as no data read back decides them.
  std::vector<std::int64_t> launches;
  /// The slices that one row of work-groups covers in the largest launch. A part of any size is
  /// right; one that is a multiple of this wastes no work-items.
  std::int64_t granularity = 1;

  static auto fields(auto& self) {
    return std::tie(self.extent, self.buffers, self.outputs, self.unreferenced, self.plan,
                    self.uniform_values, self.launches, self.granularity);
  }
};

/// One for each configuration, from a short-lived child process. Throws InputError or SystemError.
[[nodiscard]] std::vector<Outline> outline_job(const ProblemBundle& bundle, Language language,
                                               const std::vector<Values>& configurations);

/// Whether the phase's halos can travel while a part's interior is computed.
[[nodiscard]] bool can_overlap(const Outline& outline, const Phase& phase);

/// The largest part whose buffers, with their halos, the device has room for. It may be 0.
[[nodiscard]] std::int64_t most_slices(const Outline& outline, const DeviceLimits& limits);

}  // namespace portune::worker
