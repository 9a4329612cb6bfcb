// The generator of synthetic kernels. Its input "name" says which one it is to be.

#include <algorithm>
#include <portune/plugin.hpp>
#include <string>
#include <utility>

#include "advance.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/synthetic/field.hpp"

namespace portune::suites {
namespace {

constexpr Extent work_group{32, 4};
/// A column's number times `column_stride` then fits an `int`.
constexpr std::int64_t most_columns = std::int64_t{1} << 24;

/// Dearer cells get fewer columns, so that no kernel takes much longer than another on a CPU.
std::int64_t default_columns(const Recipe& recipe) {
  constexpr std::int64_t effort_for_a_row = 5000;
  const std::int64_t effort = 8 * recipe.bytes() +
                              std::ssize(recipe.taps()) * (recipe.is_scattered() ? 50 : 4) +
                              (recipe.multiply_adds + 8) * recipe.paths + 16 * recipe.roots;
  return 64 * groups_for(effort_for_a_row, effort);
}

std::string definitions_for(const Recipe& recipe) {
  std::string text = "#define TAPS";
  std::int64_t total_weight = 0;
  for (const auto& [row, column, weight] : recipe.taps()) {
    text += " \\\n  TAP(" + std::to_string(row) + ", " + std::to_string(column) + ", " +
            std::to_string(weight) + ")";
    total_weight += weight;
  }
  const std::initializer_list<std::pair<const char*, std::int64_t>> constants{
      {"TOTAL_WEIGHT", total_weight},
      {"RADIUS", recipe.radius},
      {"ARRAYS", recipe.arrays},
      {"MULTIPLY_ADDS", recipe.multiply_adds},
      {"ROOTS", recipe.roots},
      {"PATHS", recipe.paths},
      {"HAS_CHOICES", recipe.has_choices()},
      {"TILED", recipe.pattern == Pattern::tile},
      {"STRIDED", recipe.pattern == Pattern::stride},
      {"GATHERED", recipe.pattern == Pattern::gather},
      {"GROUP_X", work_group.x},
      {"GROUP_Y", work_group.y},
      {"MARGIN", margin},
      {"STRIDE", column_stride},
      {"MOST_PATHS", most_paths},
      {"DECAY_ROUNDS", decay_rounds}};
  for (const auto& [name, value] : constants) {
    text += std::string("\n#define ") + name + ' ' + std::to_string(value);
  }
  return text + '\n';
}

class Synthetic final : public Workload {
 public:
  explicit Synthetic(Setup& setup) {
    const std::optional<InputFile> name = setup.inputs({"name"}).front();
    require(name.has_value(), "name a kernel instead, such as synthetic/star-r2");
    m_name = name->contents;
    m_recipe = read_recipe(m_name);
    const std::int64_t columns = default_columns(m_recipe);
    read_sizes(setup, {{"rows", m_grid.rows, {18, 2048, 8192}},
                       {.name = "columns",
                        .target = m_grid.columns,
                        .presets = {48, columns, 4 * columns},
                        .follows_first = true,
                        .most = most_columns},
                       {"steps", m_grid.steps, {3, 3, 3}}});
    m_grid.columns = rounded_up(m_grid.columns, margin);
    require_indexable("rows x columns x arrays", {m_grid.rows, m_grid.pitch(), m_recipe.arrays});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto updates =
        static_cast<double>(m_grid.rows * m_grid.columns) * static_cast<double>(m_grid.steps);
    return {.name = "synthetic/" + m_name,
            // One width suits GPUs, and the other CPUs.
            .parameters = {{"vector_width", {4, margin}, margin}},
            .buffers = buffers(),
            .extent = m_grid.rows,
            .work = Work{updates, "cell updates", updates * static_cast<double>(m_recipe.bytes()),
                         updates * static_cast<double>(m_recipe.operations())}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    fill_field(m_recipe, m_grid, buffers);
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    advance_field(m_recipe, m_grid, buffers);
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = definitions_for(m_recipe) + with_helpers(advance_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = m_grid.steps, .phases = {{.shares = {field}, .divisible = true}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const Range held = queue.held(field);
    const Range part = queue.part();
    const std::int64_t tile = work_group.x * configuration.integer("vector_width");
    queue.launch(
        {.kernel = "advance",
         .groups = {groups_for(m_grid.pitch(), tile), groups_for(part.size(), work_group.y)},
         .group_size = work_group,
         .arguments = {buffer(field), buffer(next_field), buffer(sources),
                       buffer(m_recipe.has_choices() ? choices : sources),
                       int_argument(held.size()), int_argument(m_grid.pitch()),
                       int_argument(queue.held(sources).begin - held.begin),
                       int_argument(part.begin - held.begin), int_argument(part.end - held.begin),
                       scalar(pulse_of(position.step))}});
    queue.swap(field, next_field);
  }

 private:
  [[nodiscard]] std::vector<Buffer> buffers() const {
    constexpr ElementType real = ElementType::float32;
    const std::int64_t cells = m_grid.rows * m_grid.pitch();
    // A round of multiply-adds that is left out moves a cell by 1e-3 or more in a step.
    const Tolerance tolerance{1e-6 * static_cast<double>(m_grid.steps + 20)};
    std::vector<Buffer> all{
        partitioned(updated_buffer("field", real, cells, tolerance), m_recipe.radius),
        partitioned(scratch_buffer("next_field", real, cells), m_recipe.radius),
        partitioned(input_buffer("sources", real, cells * m_recipe.arrays))};
    if (m_recipe.has_choices()) {
      all.push_back(partitioned(input_buffer("choices", ElementType::int32, cells)));
    }
    return all;
  }

  std::string m_name;
  Recipe m_recipe;
  Grid m_grid;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Synthetic);
