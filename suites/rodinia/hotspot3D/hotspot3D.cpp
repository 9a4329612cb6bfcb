// Heat spreading through a chip of several layers, by explicit steps of a seven-point stencil.
// Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <limits>
#include <portune/plugin.hpp>

#include "chip.cl.hpp"
#include "hotspot3d.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/chip.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

/// Each holds a row of every layer before the next row, so that a part's rows are contiguous.
using enum chip::Buffers;

constexpr std::int64_t most_fused_steps = 4;
/// Thinner layers would make the scheme unstable.
constexpr std::int64_t most_layers = 2048;

std::vector<Parameter> parameters() {
  return {
      {"group_x", {4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256}, 64},
      {"group_y", {1, 2, 3, 4, 6, 8, 10, 12, 16, 32}, 4},
      // The cells of one work-item. Along z, 0 stands for all the layers.
      {"cells_x", {1, 2, 3}, 1},
      {"cells_y", {1, 2, 3, 4, 6}, 1},
      {"cells_z", {0, 1, 2, 3, 4, 8}, 0, Binding::launch},
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      {"unrolled_layers", {1, 2, 4}, 1},
      {.name = "fused_steps",
       .values = {1, 2, 3, most_fused_steps},
       .default_value = 1,
       .uniform = true},
  };
}

std::vector<std::string> conditions() {
  return {
      "16 <= group_x * group_y <= 1024",
      "columns % vector_width == 0",
      "cells_y * vector_width <= 48",
      "cells_z == 0 or unrolled_layers <= cells_z",
      "fused_steps > 1 or cells_x == 1",
      "fused_steps == 1 or (cells_z == 0 and vector_width == 1 and unrolled_layers == 1)",
      // At least half of a tile, along each axis, is not overlap.
      "fused_steps == 1 or min(group_x * cells_x, group_y * cells_y) >= 4 * fused_steps",
      "fused_steps * group_x * cells_x * group_y * cells_y * 4 <= 48 * 1024",
      // Longer bodies are slow to compile.
      "fused_steps * cells_x * cells_y * unrolled_layers <= 24",
  };
}

class Hotspot3D final : public Workload {
 public:
  explicit Hotspot3D(Setup& setup) {
    const auto files = setup.inputs({"temperature", "power"});
    // The numbers of steps are prime, so that fusing always leaves a remainder.
    read_sizes(setup,
               {{"rows", m_rows, {16, 256, 2048}},
                {.name = "columns",
                 .target = m_columns,
                 .presets = {32, 256, 2048},
                 .follows_first = true},
                {.name = "layers", .target = m_layers, .presets = {5, 8, 16}, .most = most_layers},
                {"steps", m_steps, {5, 11, 11}}});
    require_indexable("rows x columns x layers", {m_rows, m_columns, m_layers});
    m_weights = weights_for(finest_side, m_layers);
    if (files[0] || files[1]) {
      require(files[0] && files[1],
              "the inputs temperature and power go together; give an --input for each");
      m_given.degrees = read_cells(*files[0], "a temperature");
      m_given.watts = read_cells(*files[1], "a power");
      m_weights = weights_for(std::max(m_rows, m_columns), m_layers);
    }
  }

  [[nodiscard]] Declaration declare() const override {
    const auto updates = static_cast<double>(cells() * m_steps);
    // Each step may round a temperature the other way.
    const double drift = static_cast<double>(m_steps) * std::numeric_limits<float>::epsilon();
    const Tolerance tolerance{drift * m_weights.ambient_temperature, drift};
    return {.name = "rodinia/hotspot3D",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = chip::declare_buffers(cells(), tolerance, most_fused_steps),
            .extent = m_rows,
            .work = Work{updates, "cell updates", 3 * sizeof(float) * updates, 18 * updates}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    chip::fill_buffers(buffers, m_given);
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<float> before(buffers[next_temperature]);
    const Elements<float> after(buffers[temperature]);
    for (std::int64_t step = 0; step < m_steps; ++step) {
      std::ranges::copy(after, before.begin());
      for (std::int64_t row = 0; row < m_rows; ++row) {
        for (std::int64_t layer = 0; layer < m_layers; ++layer) {
          reference_line(Elements<float>(buffers[power]), before, after, row, layer);
        }
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = chip_cl + with_helpers(hotspot3d_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(m_steps, configuration.integer("fused_steps")),
            .phases = {{.shares = {temperature}, .divisible = true}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t fused = configuration.integer("fused_steps");
    const std::int64_t overlap = fused > 1 ? 2 * fused : 0;
    const std::int64_t group_x = configuration.integer("group_x");
    const std::int64_t group_y = configuration.integer("group_y");
    const std::int64_t tile_x =
        group_x * configuration.integer("cells_x") * configuration.integer("vector_width");
    const std::int64_t tile_y = group_y * configuration.integer("cells_y");
    const std::int64_t cells_z = configuration.integer("cells_z");
    const std::int64_t walked = cells_z > 0 ? cells_z : m_layers;
    // The kernel takes the held rows for the whole chip. Where that is untrue, the error does not
    // cross the halo within one launch.
    const Range held = queue.held(temperature);
    const Range part = queue.part();
    queue.launch(
        {.kernel = "hotspot3d",
         .groups = {groups_for(m_columns, tile_x - overlap), groups_for(m_layers, walked),
                    groups_for(part.size(), tile_y - overlap)},
         .group_size = {group_x, 1, group_y},
         .arguments = {buffer(power), buffer(temperature), buffer(next_temperature),
                       scalar(m_weights), int_argument(held.size()), int_argument(m_columns),
                       int_argument(m_layers), int_argument(part.begin - held.begin),
                       int_argument(part.end - held.begin), int_argument(walked),
                       int_argument(std::min(fused, m_steps - position.step * fused))}});
    queue.swap(temperature, next_temperature);
  }

 private:
  [[nodiscard]] std::int64_t cells() const { return m_rows * m_columns * m_layers; }

  /// Where a line of cells starts. The nearest line of the chip stands in for one outside it.
  [[nodiscard]] std::int64_t line(std::int64_t row, std::int64_t layer) const {
    return (std::clamp<std::int64_t>(row, 0, m_rows - 1) * m_layers +
            std::clamp<std::int64_t>(layer, 0, m_layers - 1)) *
           m_columns;
  }

  /// In a file the layer varies fastest, and then the column. It does not say its shape.
  [[nodiscard]] std::vector<float> read_cells(const InputFile& file, std::string_view what) const {
    NumberReader reader(file);
    const std::vector<float> listed = reader.reals(what);
    if (std::ssize(listed) != cells()) {
      reader.fail("there are " + std::to_string(listed.size()) +
                  " values, but --size makes rows x columns x layers " + std::to_string(cells()) +
                  "; give the file's shape as --size ROWSxCOLUMNSxLAYERS");
    }
    std::vector<float> values(listed.size());
    auto next = listed.begin();
    for (std::int64_t row = 0; row < m_rows; ++row) {
      for (std::int64_t column = 0; column < m_columns; ++column) {
        for (std::int64_t layer = 0; layer < m_layers; ++layer) {
          Elements<float>{values}[line(row, layer) + column] = *next++;
        }
      }
    }
    return values;
  }

  void reference_line(Elements<float> watts, Elements<float> before, Elements<float> after,
                      std::int64_t row, std::int64_t layer) const {
    const Weights weights = m_weights;
    const std::int64_t own = line(row, layer);
    const std::int64_t north = line(row - 1, layer);
    const std::int64_t south = line(row + 1, layer);
    const std::int64_t below = line(row, layer - 1);
    const std::int64_t above = line(row, layer + 1);
    const auto advance = [&](std::int64_t column, std::int64_t west, std::int64_t east) {
      const float centre = before[own + column];
      const float beside = (before[north + column] - centre) + (before[south + column] - centre) +
                           (before[own + west] - centre) + (before[own + east] - centre);
      const float across = (before[below + column] - centre) + (before[above + column] - centre) +
                           (weights.ambient_temperature - centre);
      after[own + column] = centre + (weights.power * watts[own + column] +
                                      weights.neighbour * beside + weights.ambient * across);
    };
    // With the ends of the line apart, the loop between them is vectorised.
    const std::int64_t last = m_columns - 1;
    advance(0, 0, std::min<std::int64_t>(1, last));
    for (std::int64_t column = 1; column < last; ++column) {
      advance(column, column - 1, column + 1);
    }
    advance(last, std::max<std::int64_t>(last - 1, 0), last);
  }

  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  std::int64_t m_layers = 0;
  std::int64_t m_steps = 0;
  Weights m_weights{};
  chip::GivenCells m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Hotspot3D);
