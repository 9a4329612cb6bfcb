// Counting what a configuration does, in a child process that runs under Oclgrind.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/device.hpp"
#include "core/value.hpp"

namespace portune::worker {

/// In interpreted instructions, not seconds, so that every machine counts the same.
struct SimulationEffort {
  /// A run that promises to take no more is interpreted whole.
  double whole_steps = 4e6;
  /// What a sample aims at.
  double sample_steps = 1e6;
  /// A run that takes more is given up.
  std::int64_t most_steps = 60'000'000;

  static auto fields(auto& self) {
    return std::tie(self.whole_steps, self.sample_steps, self.most_steps);
  }
};

namespace request {

/// Gets reply::Simulated, or reply::Fatal with why it cannot be counted. A child keeps the bundle
/// and the effort of its first request.
struct Simulate {
  std::string bundle_file;
  SimulationEffort effort;
  Values configuration;

  static auto fields(auto& self) {
    return std::tie(self.bundle_file, self.effort, self.configuration);
  }
};

}  // namespace request

namespace reply {

struct Simulated {
  /// Of a whole run at the problem's sizes.
  std::vector<Counter> counters;
  /// Those at which it was simulated.
  std::map<std::string, std::int64_t> sizes;
  /// A fault that Oclgrind saw in the kernel, such as an invalid read.
  std::string complaint;
  /// The most that the child has held.
  std::int64_t memory_bytes = 0;

  static auto fields(auto& self) {
    return std::tie(self.counters, self.sizes, self.complaint, self.memory_bytes);
  }
};

}  // namespace reply

[[nodiscard]] reply::Simulated simulate(const request::Simulate& request, const Pulse& pulse);

}  // namespace portune::worker
