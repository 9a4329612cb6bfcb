// What a configuration asks of the kernels: their programs, work-groups and local memory.
#pragma once

#include <cstdint>
#include <portune/workload.hpp>

namespace portune::suites {

/// The items in a group of the kernel `sum_planes`.
inline constexpr std::int64_t sum_items = 64;

/// The build-time parameters. space.cpp says what each means.
struct Tiling {
  explicit Tiling(const Configuration& configuration);

  [[nodiscard]] std::int64_t items() const;
  [[nodiscard]] std::int64_t local_bytes(Language language) const;
  [[nodiscard]] Program program(Language language) const;

  bool packed;
  std::int64_t tile_m;
  std::int64_t tile_n;
  std::int64_t tile_k;
  std::int64_t item_m;
  std::int64_t item_n;
  std::int64_t slices;
  bool transpose_a;
};

}  // namespace portune::suites
