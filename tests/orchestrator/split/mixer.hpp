// A workload in which every cell and reduction of a step changes all later ones, bit for bit. Its
// sizes are rows, width, halo, steps, and whether its outputs have a reference (1) or not (2).
#pragma once

#include <cstdint>

namespace portune::testing::mixer {

inline constexpr std::int64_t rows_per_group = 4;

/// The values of its one parameter.
enum Fault : std::int64_t {
  none,
  wrong,
  stray,
  crash,
  killed,
  hang,
  unbuildable,
  longer,
  oversharing
};

}  // namespace portune::testing::mixer
