// What a synthetic kernel computes, on the host.
//
// Each step replaces a cell by the weighted mean of its taps, plus the step's pulse times the
// cell's force. The force depends on the cell's sources and its path. Pulses keep the field rough,
// so a stale halo or a lost step still shows after hundreds of steps.
#pragma once

#include <cstdint>
#include <portune/workload.hpp>
#include <span>

#include "suites/synthetic/recipe.hpp"

namespace portune::suites {

/// A row of `sources` holds that row of every array. A choice is a column times `most_paths`, plus
/// a path. Without any, that buffer is absent.
enum Buffers : BufferId { field, next_field, sources, choices };

/// The columns at each side of a row that never change. It is as wide as the widest vector.
inline constexpr std::int64_t margin = 16;
/// Just over a cache line, in cells, on any device.
inline constexpr std::int64_t column_stride = 33;
/// Each multiply-add takes a chain this part of the way to its path's goal.
inline constexpr std::int64_t decay_rounds = 256;

struct Grid {
  std::int64_t rows = 0;
  /// A multiple of `margin`.
  std::int64_t columns = 0;
  std::int64_t steps = 0;

  [[nodiscard]] std::int64_t pitch() const { return columns + 2 * margin; }
};

[[nodiscard]] float pulse_of(std::int64_t step);

void fill_field(const Recipe& recipe, const Grid& grid, std::span<const HostBuffer> buffers);

/// Takes the chains of multiply-adds in closed form, so it shares no arithmetic with the kernel.
void advance_field(const Recipe& recipe, const Grid& grid, std::span<const HostBuffer> buffers);

}  // namespace portune::suites
