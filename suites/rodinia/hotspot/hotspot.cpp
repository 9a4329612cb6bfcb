// Heat spreading over a chip, by explicit steps of a five-point stencil. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <cmath>
#include <portune/plugin.hpp>

#include "chip.cl.hpp"
#include "hotspot.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/chip.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

using enum chip::Buffers;

constexpr std::int64_t most_fused_steps = 8;
/// In degrees. Rounding stays far below it, and one step moves the average cell by 0.017.
constexpr double tolerance = 2e-3;

std::vector<Parameter> parameters() {
  return {
      {"group_x", {4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256}, 16},
      {"group_y", {1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32}, 16},
      // The cells of one work-item.
      {"cells_x", {1, 2, 3, 4}, 1},
      {"cells_y", {1, 2, 3, 4, 6, 8}, 1},
      // Multiplies cells_x.
      {"vector_width", {1, 2, 4, 8, 16}, 1},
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
      "local_tiles == 0 or vector_width == 1",
      "cells_x * cells_y * vector_width <= 64",
      "local_tiles < 2 or fused_steps > 1",
      // At least half of a tile, along each axis, is not overlap.
      "local_tiles == 0 or min(group_x * cells_x, group_y * cells_y) >= 4 * fused_steps",
      "(local_tiles + local_power) * group_x * cells_x * group_y * cells_y * 4 <= 48 * 1024",
      // Longer bodies are slow to compile.
      "not unroll_steps or (fused_steps > 1 and fused_steps * cells_x * cells_y <= 32)",
  };
}

class Hotspot final : public Workload {
 public:
  explicit Hotspot(Setup& setup) {
    const auto files = setup.inputs({"temperature", "power"});
    if (files[0] || files[1]) {
      require(files[0] && files[1],
              "the inputs temperature and power go together; give an --input for each");
      read_chip(*files[0], *files[1], setup);
    }
    // The numbers of steps are prime, so that fusing always leaves a remainder.
    read_sizes(setup, {{"rows", m_rows, {48, 512, 8192}},
                       {.name = "columns",
                        .target = m_columns,
                        .presets = {48, 512, 8192},
                        .follows_first = true},
                       {"steps", m_steps, {11, 23, 23}}});
    require_indexable("rows x columns", {m_rows, m_columns});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t cells = m_rows * m_columns;
    const auto updates = static_cast<double>(cells * m_steps);
    return {.name = "rodinia/hotspot",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = chip::declare_buffers(cells, {tolerance}, most_fused_steps),
            .extent = m_rows,
            .work = Work{updates, "cell updates", 3 * sizeof(float) * updates, 14 * updates}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    chip::fill_buffers(buffers, m_given);
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<float> before(buffers[next_temperature]);
    const Elements<float> after(buffers[temperature]);
    for (std::int64_t step = 0; step < m_steps; ++step) {
      std::ranges::copy(after, before.begin());
      reference_step(Elements<float>(buffers[power]), before, after);
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = chip_cl + with_helpers(hotspot_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(m_steps, configuration.integer("fused_steps")),
            .phases = {{.shares = {temperature}, .divisible = true}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t fused = configuration.integer("fused_steps");
    const std::int64_t overlap = configuration.integer("local_tiles") > 0 ? 2 * fused : 0;
    const Extent group{configuration.integer("group_x"), configuration.integer("group_y")};
    const std::int64_t cells_x =
        configuration.integer("cells_x") * configuration.integer("vector_width");
    const Extent written{group.x * cells_x - overlap,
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
                       scalar(m_weights), int_argument(held.size()), int_argument(m_columns),
                       int_argument(part.begin - held.begin), int_argument(part.end - held.begin),
                       int_argument(std::min(fused, m_steps - position.step * fused))}});
    queue.swap(temperature, next_temperature);
  }

 private:
  /// Each file holds a square grid, row by row.
  void read_chip(const InputFile& degrees_file, const InputFile& watts_file, Setup& setup) {
    NumberReader degrees(degrees_file);
    m_given.degrees = degrees.reals("a temperature");
    const std::int64_t side = std::llround(std::sqrt(m_given.degrees.size()));
    if (side * side != std::ssize(m_given.degrees)) {
      degrees.fail(std::to_string(m_given.degrees.size()) + " values do not make a square grid");
    }
    NumberReader watts(watts_file);
    while (m_given.watts.size() < m_given.degrees.size()) {
      m_given.watts.push_back(watts.real("a power for each temperature"));
    }
    watts.expect_end();
    setup.fix_size({"rows", side});
    setup.fix_size({"columns", side});
    m_weights = weights_for(side);
  }

  void reference_step(Elements<float> watts, Elements<float> before, Elements<float> after) const {
    const Weights weights = m_weights;
    for (std::int64_t row = 0; row < m_rows; ++row) {
      const std::int64_t north = row > 0 ? -m_columns : 0;
      const std::int64_t south = row < m_rows - 1 ? m_columns : 0;
      const auto advance = [&](std::int64_t cell, std::int64_t west, std::int64_t east) {
        const float centre = before[cell];
        const float excess = (before[cell + north] - centre) + (before[cell + south] - centre) +
                             (before[west] - centre) + (before[east] - centre);
        after[cell] = centre + (weights.power * watts[cell] + weights.neighbour * excess +
                                weights.ambient * (weights.ambient_temperature - centre));
      };
      // With the ends of the row apart, the loop between them is vectorised.
      const std::int64_t first = row * m_columns;
      const std::int64_t last = first + m_columns - 1;
      advance(first, first, std::min(first + 1, last));
      for (std::int64_t cell = first + 1; cell < last; ++cell) {
        advance(cell, cell - 1, cell + 1);
      }
      advance(last, std::max(last - 1, first), last);
    }
  }

  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  std::int64_t m_steps = 0;
  Weights m_weights = weights_for(finest_side);
  chip::GivenCells m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Hotspot);
