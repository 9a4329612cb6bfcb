// The cheapest paths down a wall of tolls, where a step goes straight on or one column aside.
// Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <portune/plugin.hpp>

#include "pathfinder.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"

namespace portune::suites {
namespace {

/// `costs` starts as the first row, and `wall` holds the others.
enum Buffers : BufferId { wall, costs, next_costs };

constexpr std::int32_t highest_toll = 9;
/// So that a path's cost fits in an `int`.
constexpr std::int64_t most_rows = most_elements / highest_toll;

std::vector<Parameter> parameters() {
  return {
      {"group_size", {1, 4, 16, 32, 64, 96, 128, 160, 192, 256, 320, 384, 512, 768, 1024}, 256},
      {"vectors_per_item", {1, 2, 3, 4, 5, 6, 8, 16, 32, 64}, 1},
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      {"adjacent_vectors", {false, true}, false},
      {"fused_steps",
       {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 50},
       20,
       Binding::launch},
      // Of the columns that items exchange. A second one saves a barrier in each step.
      {"local_copies", {0, 1, 2}, 1},
  };
}

std::vector<std::string> conditions() {
  return {
      "columns % vector_width == 0",
      "32 <= group_size * vectors_per_item * vector_width <= 16384",
      "vectors_per_item <= 8 or group_size <= 16",
      "not adjacent_vectors or min(group_size, vectors_per_item) > 1",
      "local_copies > 0 or fused_steps == 1",
      "local_copies < 2 or fused_steps > 1",
      // At least half of a tile is not overlap.
      "group_size * vectors_per_item >= 4 * ((fused_steps - 1) // vector_width + 1)",
      "local_copies * min(vector_width, 2) * group_size * vectors_per_item * 4 <= 48 * 1024",
  };
}

class Pathfinder final : public Workload {
 public:
  explicit Pathfinder(Setup& setup) {
    read_sizes(setup, {{"columns", m_columns, {480, 100'000, 16'000'000}},
                       {.name = "rows",
                        .target = m_rows,
                        .presets = {24, 100, 21},
                        .least = 2,
                        .most = most_rows}});
    require_indexable("columns x rows", {m_columns, m_rows});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto updates = static_cast<double>(steps() * m_columns);
    return {.name = "rodinia/pathfinder",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("wall", ElementType::int32, steps() * m_columns),
                        updated_buffer("costs", ElementType::int32, m_columns),
                        scratch_buffer("next_costs", ElementType::int32, m_columns)},
            .work = Work{updates, "cell updates", 3 * sizeof(std::int32_t) * updates, 3 * updates}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    for (const BufferId id : {wall, costs}) {
      fill_integers(buffers[id].as<std::int32_t>(), id, 0, highest_toll);
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const std::int32_t> tolls(buffers[wall]);
    const Elements<std::int32_t> before(buffers[next_costs]);
    const Elements<std::int32_t> after(buffers[costs]);
    for (std::int64_t row = 0; row < steps(); ++row) {
      std::ranges::copy(after, before.begin());
      for (std::int64_t column = 0; column < m_columns; ++column) {
        const std::int32_t west = before[std::max<std::int64_t>(column - 1, 0)];
        const std::int32_t east = before[std::min(column + 1, m_columns - 1)];
        after[column] = tolls[row * m_columns + column] + std::min({west, before[column], east});
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = with_helpers(pathfinder_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(steps(), configuration.integer("fused_steps"))};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t width = configuration.integer("vector_width");
    const std::int64_t tile = group * configuration.integer("vectors_per_item") * width;
    const std::int64_t first_row = position.step * configuration.integer("fused_steps");
    const std::int64_t fused = std::min(configuration.integer("fused_steps"), steps() - first_row);
    // In whole vectors, which keeps them aligned.
    const std::int64_t rim =
        configuration.integer("local_copies") > 0 ? rounded_up(fused, width) : 0;
    queue.launch(
        {.kernel = "descend",
         .groups = {groups_for(m_columns, tile - 2 * rim)},
         .group_size = {group},
         .arguments = {buffer(wall), buffer(costs), buffer(next_costs), int_argument(m_columns),
                       int_argument(first_row), int_argument(fused), int_argument(rim)}});
    queue.swap(costs, next_costs);
  }

 private:
  [[nodiscard]] std::int64_t steps() const { return m_rows - 1; }

  std::int64_t m_columns = 0;
  std::int64_t m_rows = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Pathfinder);
