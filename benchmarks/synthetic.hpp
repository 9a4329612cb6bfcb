// A problem that costs nothing to measure, with results of a realistic size.
#pragma once

#include <string>

#include "core/problem.hpp"
#include "portune/random.hpp"
#include "worker/messages.hpp"

namespace portune::benchmarks {

/// Ten parameters of eight values each.
[[nodiscard]] inline SpaceDefinition synthetic_space() {
  SpaceDefinition space;
  for (int i = 0; i < 10; ++i) {
    space.parameters.push_back({"p" + std::to_string(i), {1, 2, 4, 8, 16, 32, 64, 128}});
  }
  return space;
}

[[nodiscard]] inline worker::Completion synthetic_completion(worker::Slot slot,
                                                             const worker::Job& job) {
  worker::Completion completion{slot, job.id};
  for (std::uint32_t i = 0; i < job.configurations.size(); ++i) {
    const double time_ms = 1 + random_unit(i, job.id);
    completion.findings.push_back({i,
                                   {.time_ms = time_ms,
                                    .samples_ms = std::vector(7, time_ms),
                                    .wall_ms = time_ms,
                                    .compile_ms = 500,
                                    .counters = {{"registers", "count", "compiler", 32},
                                                 {"local_memory_bytes", "B", "opencl", 0},
                                                 {"private_memory_bytes", "B", "opencl", 0},
                                                 {"launches", "count", "portune", 1}}}});
  }
  return completion;
}

}  // namespace portune::benchmarks
