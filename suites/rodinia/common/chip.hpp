// The chip that hotspot and hotspot3D heat.
#pragma once

#include <algorithm>
#include <cstdint>
#include <portune/workload.hpp>
#include <span>
#include <vector>

namespace portune::suites {

/// What one step adds to a cell for each watt, and for each degree by which a neighbour or the air
/// is warmer. chip.cl declares the same structure for the kernels.
struct Weights {
  float power;
  /// For a neighbour in the same layer.
  float neighbour;
  /// For the air, and for a neighbour in another layer.
  float ambient;
  float ambient_temperature;
};

/// Rodinia divides a chip of fixed size, which makes the scheme unstable beyond 1385 cells a side.
/// Here no cell is smaller than in a grid with this side; the chip grows instead.
inline constexpr std::int64_t finest_side = 1024;

[[nodiscard]] constexpr Weights weights_for(std::int64_t side, std::int64_t layers = 1) {
  const double width = 0.016 / static_cast<double>(std::min(side, finest_side));
  constexpr double thickness = 0.0005;
  constexpr double conductivity = 100;
  constexpr double capacity_per_area = 0.5 * 1.75e6 * thickness;
  constexpr double highest_power_density = 3e6;
  constexpr double time_step = 0.001 * capacity_per_area / highest_power_density;
  const double per_watt = time_step / (capacity_per_area * width * width);
  const double layer_thickness = thickness / static_cast<double>(layers);
  return {.power = static_cast<float>(per_watt),
          .neighbour = static_cast<float>(per_watt * 2 * conductivity * thickness),
          .ambient = static_cast<float>(per_watt * conductivity * width * width / layer_thickness),
          .ambient_temperature = 80};
}

namespace chip {

enum Buffers : BufferId { power, temperature, next_temperature };

/// The contents of the input files, if there are any.
struct GivenCells {
  std::vector<float> degrees;
  std::vector<float> watts;
};

/// They are split by rows, and `halo` counts rows.
[[nodiscard]] std::vector<Buffer> declare_buffers(std::int64_t cells, const Tolerance& tolerance,
                                                  std::int64_t halo);
/// With seeded noise, if no cells are given.
void fill_buffers(std::span<const HostBuffer> buffers, const GivenCells& given);

}  // namespace chip
}  // namespace portune::suites
