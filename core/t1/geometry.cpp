#include "core/t1/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/t1/parameters.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

struct AxisNames {
  const char* key;
  const char* divisors_key;
  /// The parameter that Kernel Tuner takes for the group size, and what it uses without one.
  const char* block_size;
  const char* default_block_size;
};

constexpr std::array<AxisNames, 3> axis_names = {{{"X", "GridDivX", "block_size_x", "256"},
                                                  {"Y", "GridDivY", "block_size_y", "1"},
                                                  {"Z", "GridDivZ", "block_size_z", "1"}}};

bool has_block_size(const AxisNames& names, const Scope& scope) {
  return std::ranges::find(scope.variables, names.block_size) != scope.variables.end() ||
         is_defining(names.block_size, scope);
}

Formula block_size(const AxisNames& names, const Scope& scope, const Place& place) {
  return {has_block_size(names, scope) ? names.block_size : names.default_block_size, scope, place};
}

/// Reads `{X, Y, Z}`. An axis that is left out has the block size of `fallback`, or else 1.
std::vector<Formula> read_extent(const Node& node, const Scope& scope, const Scope& fallback) {
  node.reject_misspelt_keys({"X", "Y", "Z"});
  std::vector<Formula> extent = {Formula(node.at("X"), scope)};
  for (const AxisNames& names : std::span(axis_names).subspan(1)) {
    const std::optional<Node> size = node.find(names.key);
    extent.push_back(size ? Formula(*size, scope) : block_size(names, fallback, node.place()));
  }
  return extent;
}

/// Kernel Tuner never reads `LocalSize`, so its files may have anything there.
std::vector<Formula> read_block_sizes(const Node& specification, const Scope& scope, Notes& notes) {
  if (const std::optional<Node> local_size = specification.find("LocalSize")) {
    try {
      return read_extent(*local_size, scope, scope);
    } catch (const InputError& error) {
      notes.push_back(
          fmt::format("{} (using block_size_x, _y and _z, or 256, 1 and 1)", error.what()));
    }
  }
  std::vector<Formula> sizes;
  sizes.reserve(axis_names.size());
  for (const AxisNames& names : axis_names) {
    sizes.push_back(block_size(names, scope, specification.place()));
  }
  return sizes;
}

std::vector<Formula> read_divisors(const Node& specification, const AxisNames& names,
                                   const Scope& scope) {
  std::vector<Formula> divisors;
  if (const std::optional<Node> list = specification.find(names.divisors_key)) {
    for (const Node& divisor : list->items_or_self()) {
      divisors.emplace_back(divisor, scope);
    }
  } else if (has_block_size(names, scope)) {
    divisors.push_back(block_size(names, scope, specification.place()));
  }
  return divisors;
}

std::vector<Axis> read_kernel_tuner_axes(const Node& specification, const Scope& scope,
                                         Notes& notes) {
  const Node problem_size = specification.at("ProblemSize");
  const std::vector<Node> totals = problem_size.items_or_self();
  if (totals.empty() || totals.size() > axis_names.size()) {
    problem_size.fail("expected one, two or three sizes");
  }
  const std::vector<Formula> group_sizes = read_block_sizes(specification, scope, notes);
  std::vector<Axis> axes;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    const AxisNames& names = axis_names.at(i);
    axes.push_back(
        {group_sizes[i], Formula(totals[i], scope), read_divisors(specification, names, scope)});
    if (axes[i].divisors.empty() && !specification.find(names.divisors_key) &&
        !group_sizes[i].is(1)) {
      notes.push_back(totals[i].place().locate(
          fmt::format("with neither {} nor a parameter {}, this counts whole work-groups",
                      names.divisors_key, names.block_size)));
    }
  }
  for (std::size_t i = totals.size(); i < axis_names.size(); ++i) {
    axes.push_back({group_sizes[i], Formula("1", {}, problem_size.place()), {}});
  }
  return axes;
}

std::vector<Axis> read_ktt_axes(const Node& specification, Language language, const Scope& scope) {
  const std::vector<Formula> totals = read_extent(specification.at("GlobalSize"), scope, {});
  const std::vector<Formula> group_sizes = read_extent(specification.at("LocalSize"), scope, {});
  const std::optional<Node> unit = specification.find("GlobalSizeType");
  const bool counts_work_items =
      unit ? unit->choice<bool>({{"OpenCL", true}, {"CUDA", false}, {"Vulkan", false}})
           : language == Language::opencl;
  std::vector<Axis> axes;
  for (std::size_t i = 0; i < axis_names.size(); ++i) {
    axes.push_back({group_sizes[i], totals[i], {}});
    if (counts_work_items) {
      axes[i].divisors.push_back(group_sizes[i]);
    }
  }
  return axes;
}

std::int64_t count_groups(const Axis& axis, std::span<const Value> configuration) {
  // Rounding up after each divisor equals rounding up once, and no product can overflow.
  std::int64_t total = axis.total.integer(configuration);
  for (const Formula& formula : axis.divisors) {
    const std::int64_t divisor = formula.integer(configuration);
    if (divisor < 1) {
      formula.place().fail(fmt::format("the work cannot be divided by {}", divisor));
    }
    total = groups_for(total, divisor);
  }
  return total;
}

void add_parameters(const Formula& formula, std::set<std::size_t>& positions) {
  positions.insert(formula.variables_used().begin(), formula.variables_used().end());
}

}  // namespace

Geometry::Geometry(const Node& specification, Language language, const Scope& scope, Notes& notes)
    : m_axes(specification.find("ProblemSize") ? read_kernel_tuner_axes(specification, scope, notes)
                                               : read_ktt_axes(specification, language, scope)) {}

Extent Geometry::groups(std::span<const Value> configuration) const {
  return {count_groups(m_axes[0], configuration), count_groups(m_axes[1], configuration),
          count_groups(m_axes[2], configuration)};
}

Extent Geometry::group_size(std::span<const Value> configuration) const {
  return {m_axes[0].group_size.integer(configuration), m_axes[1].group_size.integer(configuration),
          m_axes[2].group_size.integer(configuration)};
}

std::set<std::size_t> Geometry::parameters_of_groups() const {
  std::set<std::size_t> positions;
  for (const Axis& axis : m_axes) {
    add_parameters(axis.total, positions);
    for (const Formula& divisor : axis.divisors) {
      add_parameters(divisor, positions);
    }
  }
  return positions;
}

std::set<std::size_t> Geometry::parameters_of_group_size() const {
  std::set<std::size_t> positions;
  for (const Axis& axis : m_axes) {
    add_parameters(axis.group_size, positions);
  }
  return positions;
}

std::string Geometry::meaning() const {
  std::string text;
  for (const Axis& axis : m_axes) {
    text += fmt::format("groups of {} over {}\n", axis.group_size.meaning(), axis.total.meaning());
    for (const Formula& divisor : axis.divisors) {
      text += fmt::format("by {}\n", divisor.meaning());
    }
  }
  return text;
}

void add_problem_size(const Node& specification, Scope& scope) {
  const std::optional<Node> node = specification.find("ProblemSize");
  if (!node) {
    return;
  }
  Values sizes;
  for (const Node& item : node->items_or_self()) {
    const Formula size(item, scope);
    if (!size.is_constant()) {
      return;
    }
    sizes.emplace_back(size.integer());
  }
  if (node->is_list()) {
    scope.lists.emplace("ProblemSize", sizes);
  } else {
    scope.constants.emplace("ProblemSize", sizes.front());
  }
}

}  // namespace portune::t1
