#include "stencil/analysis/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "stencil/analysis/interpreter.hpp"
#include "stencil/analysis/operation_count.hpp"

namespace portune::stencil {
namespace {

constexpr Footprint own_place{Range(), Range(), Range()};
/// A larger index comes from data or from an unknown grid, and tells nothing of the array.
constexpr std::int64_t longest_inferred_array = std::int64_t{1} << 26U;

void for_each_reached(const Stencil& stencil, const Analysis& analysis, Expression::Kind kind,
                      const std::function<void(const Expression&)>& visit) {
  for (const Function& function : stencil.functions) {
    for_each_expression(function.body, [&](const Expression& expression) {
      if (expression.kind == kind && analysis.of(expression).reached) {
        visit(expression);
      }
    });
  }
}

void refuse_races(const Stencil& stencil, const Analysis& analysis) {
  const std::string_view own = stencil.dimensions == 3 ? "[idx][idy][idz]" : "[idx][idy]";
  std::map<VariableId, Place> writes;
  for_each_reached(stencil, analysis, Expression::Kind::assign, [&](const Expression& assignment) {
    const Expression& target = assignment.operands[0];
    if (target.kind != Expression::Kind::pixel) {
      return;
    }
    writes.emplace(*target.variable, target.place);
    if (analysis.of(target).offsets != own_place) {
      stencil.source.refuse(target.place,
                            fmt::format("to rule out races, a pixel may write only its own place, "
                                        "{}{}: move the reads instead",
                                        stencil.variables[*target.variable].name, own));
    }
  });
  for_each_reached(stencil, analysis, Expression::Kind::pixel, [&](const Expression& pixel) {
    const auto write = writes.find(*pixel.variable);
    if (write != writes.end() && analysis.of(pixel).offsets != own_place) {
      stencil.source.refuse(
          pixel.place,
          fmt::format("this read of another pixel of '{}' would race with the write on "
                      "line {}: read one image, and write another",
                      stencil.variables[*pixel.variable].name, write->second.line));
    }
  });
}

void find_footprints(const Stencil& stencil, Analysis& analysis) {
  for (ArgumentFacts& argument : analysis.arguments) {
    argument.footprint = own_place;
  }
  for_each_reached(stencil, analysis, Expression::Kind::pixel, [&](const Expression& pixel) {
    Footprint& footprint = analysis.arguments[argument_index(*pixel.variable)].footprint;
    for (std::size_t axis = 0; axis < axis_count; ++axis) {
      std::optional<Range>& all = footprint.at(axis);
      const std::optional<Range>& one = analysis.of(pixel).offsets.at(axis);
      all = all && one
                ? std::optional(Range{std::min(all->low, one->low), std::max(all->high, one->high)})
                : std::nullopt;
    }
  });
}

void infer_lengths(const Stencil& stencil, Analysis& analysis) {
  std::vector<std::int64_t> needed(stencil.arguments.size(), 1);
  for_each_reached(stencil, analysis, Expression::Kind::element, [&](const Expression& element) {
    if (stencil.variables[*element.variable].storage == Storage::argument) {
      std::int64_t& length = needed[argument_index(*element.variable)];
      length = std::max(length, analysis.of(element.operands[0]).range.value_or(Range()).high + 1);
    }
  });
  for (std::size_t i = 0; i < needed.size(); ++i) {
    std::optional<std::int64_t>& length = analysis.arguments[i].length;
    if (stencil.variable(stencil.arguments[i]).shape == Shape::array && !length &&
        needed[i] <= longest_inferred_array) {
      length = needed[i];
    }
  }
}

void check_indices(const Stencil& stencil, Analysis& analysis) {
  for_each_reached(stencil, analysis, Expression::Kind::element, [&](const Expression& element) {
    const Variable& array = stencil.variables[*element.variable];
    const std::optional<std::int64_t> length =
        array.storage == Storage::argument
            ? analysis.arguments[argument_index(*element.variable)].length
            : array.length;
    const Range index = analysis.of(element.operands[0]).range.value_or(Range());
    if (index.high < 0 || (length && index.low >= *length)) {
      stencil.source.refuse(element.place, abstract::outside_array(array, index.low, length));
    }
    analysis.expressions[element.id].needs_clamp =
        !length || index.low < 0 || index.high >= *length;
  });
}

}  // namespace

Analysis analyse(const Stencil& stencil, const Givens& givens) {
  if (givens.extent && std::ranges::any_of(*givens.extent, [](std::int64_t size) {
        return size < 1 || size > limits::extent;
      })) {
    throw InputError(fmt::format("{}: each size of the grid must be from 1 to {}",
                                 stencil.source.path(), limits::extent));
  }
  Analysis analysis = abstract::Interpreter(stencil, givens).run();
  refuse_races(stencil, analysis);
  find_footprints(stencil, analysis);
  infer_lengths(stencil, analysis);
  check_indices(stencil, analysis);
  analysis.operations = abstract::count_operations(stencil, analysis);
  return analysis;
}

}  // namespace portune::stencil
