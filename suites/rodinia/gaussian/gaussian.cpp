// Solves a linear system by Gaussian elimination, without pivoting. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <portune/plugin.hpp>

#include "pivots.cl.hpp"
#include "subtract.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/elimination.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

/// A row of `equations` is the matrix's, then the right-hand side, then zeros up to a whole number
/// of the widest vectors. `upper` receives the finished rows.
enum Buffers : BufferId { equations, upper, multipliers, solution };
enum Programs : std::size_t { pivoting, subtracting };

constexpr std::int64_t widest_vector = 16;
constexpr std::int64_t most_fused_pivots = 8;
constexpr std::int64_t unknowns_per_launch = 8;
/// In a work-group of the narrow kernels.
constexpr std::int64_t narrow_items = 64;

std::vector<Parameter> parameters() {
  return {
      {"group_x", {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256}, 16, Binding::launch},
      {"group_y", {1, 2, 3, 4, 6, 8, 12, 16, 32, 64}, 16, Binding::launch},
      // Whether neighbouring work-items have neighbouring rows, and not columns.
      {"rows_first", {false, true}, true},
      {"cells_y", {1, 2, 3, 4, 6, 8}, 1},
      {"vector_width", {1, 2, 4, 8, widest_vector}, 1},
      // The pivots of one pass over the matrix.
      {"fused_pivots", {1, 2, 3, 4, 6, most_fused_pivots}, 1},
  };
}

std::vector<std::string> conditions() {
  return {
      "16 <= group_x * group_y <= 1024",
      "cells_y * vector_width <= 64",
      // A quarter of the registers that a GPU has for one work-group.
      "group_x * group_y * cells_y * vector_width <= 16384",
  };
}

class Gaussian final : public Workload {
 public:
  explicit Gaussian(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"system"}).front()) {
      read_system(*file);
      setup.fix_size({"order", m_given.order});
    }
    read_sizes(
        setup,
        {{.name = "order", .target = m_order, .presets = {27, 256, 4096}, .most = highest_order}});
    m_pitch = rounded_up(m_order + 1, widest_vector);
  }

  [[nodiscard]] Declaration declare() const override {
    const auto order = static_cast<double>(m_order);
    // Of the matrix and the right-hand side, and then in substituting.
    const double updates = (order - 1) * order * (order + 1) / 3 + (order - 1) * order / 2;
    const double divisions = order * (order + 1) / 2;
    return {.name = "rodinia/gaussian",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {working_buffer("equations", ElementType::float32, m_order * m_pitch),
                        scratch_buffer("upper", ElementType::float32, m_order * m_pitch),
                        scratch_buffer("multipliers", ElementType::float32,
                                       most_fused_pivots * m_pitch),
                        output_buffer("solution", ElementType::float32, m_order, exactly)},
            .work = Work{updates, "entry updates", 2 * sizeof(float) * updates,
                         2 * updates + divisions}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const Matrix matrix = matrix_in(buffers);
    if (m_given.entries.empty()) {
      fill_product(matrix);
      const std::vector<float> unknowns = seeded_solution();
      for (std::int64_t row = 0; row < m_order; ++row) {
        matrix(row, m_order) =
            std::inner_product(unknowns.begin(), unknowns.end(), &matrix(row, 0), 0.0F);
      }
      return;
    }
    for (std::int64_t row = 0; row < m_order; ++row) {
      std::copy_n(m_given.entries.begin() + row * m_order, m_order, &matrix(row, 0));
      matrix(row, m_order) = Elements<const float>(m_given_sides)[row];
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<float> unknowns(buffers[solution]);
    if (m_given.entries.empty() && m_order > highest_eliminated_order) {
      std::ranges::copy(seeded_solution(), unknowns.begin());
      return;
    }
    const Matrix matrix = matrix_in(buffers);
    eliminate(matrix, m_name);
    for (std::int64_t row = m_order - 1; row >= 0; --row) {
      float side = matrix(row, m_order);
      for (std::int64_t column = m_order - 1; column > row; --column) {
        side = std::fma(-matrix(row, column), unknowns[column], side);
      }
      unknowns[row] = side / matrix(row, row);
    }
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    // Configurations that fuse as many pivots share the first.
    return {{.source = pivots_cl,
             .options = {correct_division,
                         define_option("fused_pivots", configuration.integer("fused_pivots")),
                         define_option("unknowns_per_launch", unknowns_per_launch)},
             .define_parameters = false},
            {.source = with_helpers(subtract_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return {.steps = groups_for(m_order, configuration.integer("fused_pivots"))};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t fused = configuration.integer("fused_pivots");
    const std::int64_t first = position.step * fused;
    const std::int64_t left = first / widest_vector * widest_vector;
    const std::vector<Argument> arguments{
        buffer(equations),     buffer(upper),       buffer(multipliers), int_argument(m_order),
        int_argument(m_pitch), int_argument(first), int_argument(left)};
    queue.launch({pivoting,
                  "prepare",
                  {groups_for(m_pitch - left, narrow_items)},
                  {narrow_items},
                  arguments});
    const std::int64_t later_rows = m_order - first - fused;
    if (later_rows <= 0) {
      substitute_back(queue);
      return;
    }
    Extent group{configuration.integer("group_x"), configuration.integer("group_y")};
    Extent groups{groups_for(m_order + 1 - left, group.x * configuration.integer("vector_width")),
                  groups_for(later_rows, group.y * configuration.integer("cells_y"))};
    if (configuration.flag("rows_first")) {
      std::swap(group.x, group.y);
      std::swap(groups.x, groups.y);
    }
    queue.launch({subtracting, "subtract", groups, group, arguments});
  }

 private:
  /// After the matrix come the right-hand side and, in Rodinia's files, the solution.
  void read_system(const InputFile& file) {
    NumberReader reader(file);
    m_given = read_matrix(reader);
    while (std::ssize(m_given_sides) < m_given.order) {
      m_given_sides.push_back(reader.real("a right-hand side"));
    }
    if (!reader.at_end()) {
      for (std::int64_t unknown = 0; unknown < m_given.order; ++unknown) {
        reader.real("an unknown of the solution");
      }
    }
    reader.expect_end();
    m_name = file.path;
  }

  [[nodiscard]] Matrix matrix_in(std::span<const HostBuffer> buffers) const {
    return {Elements<float>(buffers[equations]), m_order, m_pitch};
  }

  [[nodiscard]] std::vector<float> seeded_solution() const {
    // Not one of the matrix's own seeds, with which the sums would grow too large to be exact.
    constexpr std::uint64_t seed = 100;
    std::vector<float> unknowns;
    while (std::ssize(unknowns) < m_order) {
      unknowns.push_back(small_factor(seed, std::ssize(unknowns)));
    }
    return unknowns;
  }

  void substitute_back(Queue& queue) const {
    for (std::int64_t end = m_order; end > 0; end -= unknowns_per_launch) {
      const std::int64_t first = std::max<std::int64_t>(end - unknowns_per_launch, 0);
      queue.launch({.program = pivoting,
                    .kernel = "substitute",
                    .groups = {groups_for(end, narrow_items)},
                    .group_size = {narrow_items},
                    .arguments = {buffer(upper), buffer(solution), int_argument(m_order),
                                  int_argument(m_pitch), int_argument(first), int_argument(end)}});
    }
  }

  std::int64_t m_order = 0;
  std::int64_t m_pitch = 0;
  /// The input file's, if there is one.
  ListedMatrix m_given;
  std::vector<float> m_given_sides;
  std::string m_name = "the matrix";
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Gaussian);
