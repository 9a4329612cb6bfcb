// What is told of each launch of a pipeline: its time, and its name in a failure.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "worker/executor/site.hpp"

namespace portune::worker {

/// In a pipeline, the failure with the name of the launch that `program` belongs to.
[[nodiscard]] ConfigurationFailure at_stage(const Site& site, std::size_t program,
                                            const ConfigurationFailure& failure);

/// Calls `function`, and passes any ConfigurationFailure through `at_stage`.
template <class Function>
auto naming_stage(const Site& site, std::size_t program, const Function& function) {
  try {
    return function();
  } catch (const ConfigurationFailure& failure) {
    throw at_stage(site, program, failure);
  }
}

/// In a pipeline, a clause to end a buffer's fault with: the launches that are given that buffer.
[[nodiscard]] std::string launches_given(const Site& site, const Values& configuration,
                                         BufferId id);

/// The time of each stage in one run; empty unless the problem is a pipeline.
using StageTimes = std::vector<double>;

/// Of the run that the device has just finished. `programs` are those of its launches, in order.
[[nodiscard]] StageTimes stage_times(const Site& site, std::span<const std::size_t> programs);

/// Each stage's median.
[[nodiscard]] std::vector<Counter> stage_counters(const Site& site,
                                                  std::span<const StageTimes> runs);

}  // namespace portune::worker
