// Made-up devices whose times follow a roofline, so that the right prediction is known.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "analysis/prediction/observation.hpp"
#include "core/counters/attributes.hpp"
#include "core/support/dice.hpp"

namespace portune::testing {

struct RooflineKernel {
  std::string name;
  /// For each cell, which is 8 bytes.
  double operations = 0;

  [[nodiscard]] analysis::Extent at(std::int64_t cells, std::int64_t steps = 1) const {
    const auto updates = static_cast<double>(cells * steps);
    return {.sizes = {{"cells", cells}, {"steps", steps}},
            .work = Work{updates, "updates", 8 * updates, operations * updates}};
  }
};

struct RooflineDevice {
  std::string name;
  double gb_s = 0;
  double gflop_s = 0;
  double launch_us = 0;

  [[nodiscard]] analysis::DeviceProfile profile() const {
    return {{.model = name, .kind = DeviceKind::gpu, .backend = "opencl", .driver = "1"},
            {{std::string(attribute::global_bandwidth), "GB/s", "probe", gb_s},
             {std::string(attribute::fp32_rate), "GFLOP/s", "probe", gflop_s},
             {std::string(attribute::launch_time), "us", "probe", launch_us}}};
  }

  [[nodiscard]] analysis::Observation run(const RooflineKernel& kernel, std::int64_t cells,
                                          std::int64_t steps = 1) const {
    analysis::Observation observation;
    observation.workload = observation.application = kernel.name;
    observation.extent = kernel.at(cells, steps);
    observation.device = profile().device_class;
    const Work& work = *observation.extent.work;
    const auto launches = static_cast<double>(steps);
    observation.time_ms =
        launches * launch_us / 1e3 + std::max(work.bytes / gb_s, work.operations / gflop_s) / 1e6;
    observation.counters = {{"launches", "count", "portune", launches},
                            {"launched_items", "count", "portune", work.amount}};
    return observation;
  }
};

inline const RooflineDevice wide{"wide", 800, 2000, 8};
inline const RooflineDevice dense{"dense", 200, 8000, 20};
inline const RooflineDevice slow{"slow", 40, 300, 3};

/// Kernels from memory-bound to compute-bound, at two sizes, with 3% of noise.
inline std::vector<analysis::Observation> roofline_suite(int kernels = 12) {
  std::vector<analysis::Observation> observations;
  Dice dice(1);
  for (int i = 0; i < kernels; ++i) {
    const RooflineKernel kernel{"k" + std::to_string(i), std::pow(2000.0, i / (kernels - 1.0))};
    for (const std::int64_t cells : {1 << 20, 1 << 24}) {
      for (const RooflineDevice& device : {wide, dense, slow}) {
        observations.push_back(device.run(kernel, cells));
        observations.back().time_ms *= 0.97 + 0.06 * dice.unit();
      }
    }
  }
  return observations;
}

inline std::vector<analysis::DeviceProfile> roofline_profiles() {
  return {wide.profile(), dense.profile(), slow.profile()};
}

}  // namespace portune::testing
