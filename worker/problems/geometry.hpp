// The shape of a configuration's launches, which is known before anything is compiled.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "core/counters/occupancy.hpp"

namespace portune::worker {

struct Grid {
  Extent groups;
  Extent group_size;
  /// Of the arguments alone.
  std::int64_t local_bytes = 0;
  /// Tells the kernels of one configuration apart.
  std::uint32_t kernel = 0;

  [[nodiscard]] static Grid of(const Launch& launch) {
    return {launch.groups, launch.group_size, local_argument_bytes(launch)};
  }

  static auto fields(auto& self) {
    return std::tie(self.groups.x, self.groups.y, self.groups.z, self.group_size.x,
                    self.group_size.y, self.group_size.z, self.local_bytes, self.kernel);
  }
};

/// One for each launch. Empty if nothing can be told without running the configuration.
using Geometry = std::vector<Grid>;

}  // namespace portune::worker
