// Heat spreading over a chip, by explicit steps of a five-point stencil. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <portune/plugin.hpp>
#include <portune/random.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "hotspot.cl.hpp"

namespace {

using namespace portune;

enum Buffers : BufferId { power, temperature, next_temperature };

constexpr std::int64_t most_fused_steps = 8;
/// In degrees. Rounding stays far below it, and one step moves the average cell by 0.017.
constexpr double tolerance = 2e-3;

/// What one step adds to a cell for each watt, and for each degree by which a neighbour or the air
/// is warmer. The kernel declares the same structure.
struct Weights {
  float power;
  float neighbour;
  float ambient;
  float ambient_temperature;
};

/// Rodinia divides a chip of fixed size, which makes the scheme unstable beyond 1385 cells a side.
/// Here the cells are those of its 1024 x 1024 grid, and the chip grows with their number.
constexpr Weights weights = [] {
  constexpr double width = 0.016 / 1024;
  constexpr double thickness = 0.0005;
  constexpr double conductivity = 100;
  constexpr double capacity_per_area = 0.5 * 1.75e6 * thickness;
  constexpr double highest_power_density = 3e6;
  constexpr double time_step = 0.001 * capacity_per_area / highest_power_density;
  constexpr double per_watt = time_step / (capacity_per_area * width * width);
  return Weights{.power = static_cast<float>(per_watt),
                 .neighbour = static_cast<float>(per_watt * 2 * conductivity * thickness),
                 .ambient = static_cast<float>(per_watt * conductivity * width * width / thickness),
                 .ambient_temperature = 80};
}();

std::vector<Parameter> parameters() {
  return {
      {"group_x", {4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256}, 16},
      {"group_y", {1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32}, 16},
      // The cells of one work-item.
      {"cells_x", {1, 2, 3, 4}, 1},
      {"cells_y", {1, 2, 3, 4, 6, 8}, 1},
      {.name = "fused_steps",
       .values = {1, 2, 3, 4, 5, 6, 7, most_fused_steps},
       .default_value = 2,
       .uniform = true},
      // Copies of the tile in local memory. A second one saves a barrier in each step.
      {"local_tiles", {0, 1, 2}, 1},
      {"local_power", {false, true}, true},
      {"unroll_steps", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "16 <= group_x * group_y <= 1024",
      "cells_x * cells_y <= 16",
      "local_tiles > 0 or (fused_steps == 1 and not local_power)",
      "local_tiles < 2 or fused_steps > 1",
      // At least half of a tile, along each axis, is not overlap.
      "local_tiles == 0 or min(group_x * cells_x, group_y * cells_y) >= 4 * fused_steps",
      "(local_tiles + local_power) * group_x * cells_x * group_y * cells_y * 4 <= 48 * 1024",
      // Longer bodies are slow to compile.
      "not unroll_steps or (fused_steps > 1 and fused_steps * cells_x * cells_y <= 32)",
  };
}

Argument int_argument(std::int64_t value) { return scalar(static_cast<std::int32_t>(value)); }

class Hotspot final : public Workload {
 public:
  explicit Hotspot(Setup& setup) {
    // The numbers of steps are prime, so that fusing always leaves a remainder.
    const std::vector<std::int64_t> sizes = setup.sizes(
        {{"rows", 512}, {"columns", 512}, {"steps", 23}},
        {{"tiny", {64, 64, 11}}, {"small", {512, 512, 23}}, {"large", {8192, 8192, 23}}});
    m_rows = sizes[0];
    m_columns = sizes[1];
    m_steps = sizes[2];
    // The kernel indexes with an int.
    constexpr std::int64_t most_cells = std::int64_t{1} << 30;
    if (std::ranges::min(sizes) < 1 || m_rows > most_cells / m_columns) {
      throw std::invalid_argument("each size must be 1 or more, and rows x columns at most 2^30");
    }
  }

  [[nodiscard]] Declaration declare() const override {
    return {.name = "rodinia/hotspot",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {grid("power", Access::read_only, {}),
                        grid("temperature", Access::read_write, {.tolerance = {tolerance}}),
                        grid("next_temperature", Access::write_only, {Comparison::ignore})},
            .extent = m_rows};
  }

  /// Noise, so that no cell can pass for its neighbour.
  void fill(std::span<const HostBuffer> buffers) const override {
    const std::span<float> watts = buffers[power].as<float>();
    const std::span<float> degrees = buffers[temperature].as<float>();
    for (std::size_t cell = 0; cell < watts.size(); ++cell) {
      watts[cell] = static_cast<float>(0.05 * random_unit(power, cell));
      degrees[cell] = static_cast<float>(320 + 25 * random_unit(temperature, cell));
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const std::span<float> degrees = buffers[temperature].as<float>();
    std::vector<float> before(degrees.size());
    for (std::int64_t step = 0; step < m_steps; ++step) {
      std::ranges::copy(degrees, before.begin());
      reference_step(buffers[power].as<float>(), before, degrees);
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = hotspot_cl}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(m_steps, configuration.integer("fused_steps")),
            .phases = {{.shares = {temperature}}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t fused = configuration.integer("fused_steps");
    const std::int64_t overlap = configuration.integer("local_tiles") > 0 ? 2 * fused : 0;
    const Extent group{configuration.integer("group_x"), configuration.integer("group_y")};
    const Extent written{group.x * configuration.integer("cells_x") - overlap,
                         group.y * configuration.integer("cells_y") - overlap};
    // The kernel takes the held rows for the whole chip. Where that is untrue, the error does not
    // cross the halo within one launch.
    const Range held = queue.held(temperature);
    const Range part = queue.part();
    queue.launch(
        {.kernel = "hotspot",
         .groups = {groups_for(m_columns, written.x), groups_for(part.size(), written.y)},
         .group_size = group,
         .arguments = {buffer(power), buffer(temperature), buffer(next_temperature),
                       scalar(weights), int_argument(held.size()), int_argument(m_columns),
                       int_argument(part.begin - held.begin), int_argument(part.end - held.begin),
                       int_argument(std::min(fused, m_steps - position.step * fused))}});
    queue.swap(temperature, next_temperature);
  }

 private:
  [[nodiscard]] Buffer grid(std::string name, Access access, const Check& check) const {
    return {.name = std::move(name),
            .length = static_cast<std::size_t>(m_rows * m_columns),
            .access = access,
            .check = check,
            .distribution = Distribution::partitioned,
            .halo = most_fused_steps};
  }

  void reference_step(std::span<const float> watts, std::span<const float> before,
                      std::span<float> after) const {
    const auto at = [&](std::int64_t row, std::int64_t column) {
      return static_cast<std::size_t>(std::clamp<std::int64_t>(row, 0, m_rows - 1) * m_columns +
                                      std::clamp<std::int64_t>(column, 0, m_columns - 1));
    };
    for (std::int64_t row = 0; row < m_rows; ++row) {
      for (std::int64_t column = 0; column < m_columns; ++column) {
        const std::size_t cell = at(row, column);
        const double centre = before[cell];
        const double excess = -4 * centre + before[at(row - 1, column)] +
                              before[at(row + 1, column)] + before[at(row, column - 1)] +
                              before[at(row, column + 1)];
        after[cell] =
            static_cast<float>(centre + weights.power * watts[cell] + weights.neighbour * excess +
                               weights.ambient * (weights.ambient_temperature - centre));
      }
    }
  }

  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  std::int64_t m_steps = 0;
};

}  // namespace

PORTUNE_WORKLOAD(Hotspot);
