// Blocked LU decomposition in place, without pivoting. Derived from Rodinia's benchmark of this
// name.

#include <algorithm>
#include <portune/plugin.hpp>

#include "interior.cl.hpp"
#include "panels.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/elimination.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId { matrix };
enum Programs : std::size_t { panels, interior };

std::vector<Parameter> parameters() {
  return {
      // The pivots of one step.
      {"block", {8, 12, 16, 24, 32, 48, 64}, 16},
      // The rest shape the update of the interior.
      {"group_x", {1, 2, 4, 8, 12, 16, 24, 32, 64}, 16},
      {"group_y", {2, 4, 6, 8, 12, 16, 32}, 16},
      {"cells_x", {1, 2, 3, 4}, 1},
      {"cells_y", {1, 2, 3, 4, 6, 8}, 1},
      // Multiplies cells_x.
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      {"local_panels", {false, true}, true},
      {"unrolled_pivots", {1, 4}, 4},
  };
}

std::vector<std::string> conditions() {
  return {
      "16 <= group_x * group_y <= 1024",
      "order % vector_width == 0 and block % vector_width == 0",
      "8 <= group_x * cells_x * vector_width <= 256",
      "cells_x * cells_y * vector_width <= 96",
      // Half of the registers that a GPU has for one work-group.
      "group_x * group_y * cells_x * cells_y * vector_width <= 32768",
      // 48 KiB of floats.
      "not local_panels or (group_x * cells_x * vector_width + group_y * cells_y) * block <= 12288",
  };
}

class Lud final : public Workload {
 public:
  explicit Lud(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"matrix"}).front()) {
      NumberReader reader(*file);
      m_given = read_matrix(reader);
      reader.expect_end();
      m_name = file->path;
      setup.fix_size({"order", m_given.order});
    }
    read_sizes(setup, {{.name = "order",
                        .target = m_order,
                        .presets = {56, 512, 10'240},
                        .most = highest_order}});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto order = static_cast<double>(m_order);
    const double updates = (order - 1) * order * (2 * order - 1) / 6;
    const double divisions = (order - 1) * order / 2;
    return {.name = "rodinia/lud",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {updated_buffer("matrix", ElementType::float32, m_order * m_order, exactly)},
            .work = Work{updates, "entry updates", 2 * sizeof(float) * order * order,
                         2 * updates + divisions}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    if (m_given.entries.empty()) {
      fill_product(matrix_in(buffers));
    } else {
      std::ranges::copy(m_given.entries, buffers[matrix].as<float>().begin());
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    if (m_given.entries.empty() && m_order > highest_eliminated_order) {
      fill_factors(matrix_in(buffers));
    } else {
      eliminate(matrix_in(buffers), m_name);
    }
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    // Configurations with the same block share the first.
    return {{.source = panels_cl,
             .options = {correct_division, define_option("BLOCK", configuration.integer("block"))},
             .define_parameters = false},
            {.source = with_helpers(interior_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(m_order, configuration.integer("block"))};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t block = configuration.integer("block");
    const std::int64_t first = position.step * block;
    const std::vector<Argument> arguments{buffer(matrix), int_argument(m_order),
                                          int_argument(first)};
    queue.launch({panels, "factor_corner", {1}, {block}, arguments});
    const std::int64_t rest = m_order - first - block;
    if (rest <= 0) {
      return;
    }
    queue.launch({panels, "solve_perimeter", {groups_for(rest, block), 2}, {block}, arguments});
    const Extent group{configuration.integer("group_x"), configuration.integer("group_y")};
    const Extent tile{
        group.x * configuration.integer("cells_x") * configuration.integer("vector_width"),
        group.y * configuration.integer("cells_y")};
    queue.launch({interior,
                  "update_interior",
                  {groups_for(rest, tile.x), groups_for(rest, tile.y)},
                  group,
                  arguments});
  }

 private:
  [[nodiscard]] Matrix matrix_in(std::span<const HostBuffer> buffers) const {
    return {Elements<float>(buffers[matrix]), m_order, m_order};
  }

  std::int64_t m_order = 0;
  /// The input file's, if there is one.
  ListedMatrix m_given;
  std::string m_name = "the matrix";
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Lud);
