// A stencil's sizes: the sides of its grid, and the number of steps.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/arrays/array.hpp"
#include "portune/workload.hpp"
#include "stencil/language/stencil.hpp"
#include "stencil/workload/data_file.hpp"

namespace portune::stencil {

struct Grid {
  int dimensions = 2;
  /// The width, the height, and the depth or 1.
  std::array<std::int64_t, axis_count> extent = {1, 1, 1};
  std::int64_t steps = 1;

  [[nodiscard]] std::int64_t pixels() const { return extent[0] * extent[1] * extent[2]; }
  /// The slowest one, along which a job is split.
  [[nodiscard]] std::size_t last_axis() const { return static_cast<std::size_t>(dimensions) - 1; }
  [[nodiscard]] std::int64_t slices() const { return extent.at(last_axis()); }
  [[nodiscard]] ArrayShape shape() const;
};

/// From `grid_size`, or else the shapes of the images' files, or else `--size`. The files are as
/// Stencil::arguments.
[[nodiscard]] Grid settle_grid(const Stencil& stencil,
                               std::span<const std::optional<DataFile>> files, Setup& setup);

/// The images' shape, from the sizes that a stencil's workload declared.
[[nodiscard]] ArrayShape image_shape(const std::map<std::string, std::int64_t>& sizes);

}  // namespace portune::stencil
