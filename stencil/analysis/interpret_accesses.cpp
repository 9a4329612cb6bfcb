#include <fmt/core.h>

#include <algorithm>

#include "stencil/analysis/interpreter.hpp"

namespace portune::stencil::abstract {
namespace {

/// A longer array has one cell for all its elements.
constexpr std::int64_t most_separate_integers = 64;
constexpr std::int64_t most_separate_reals = 4;

/// The cells that hold the elements of a clamped index.
std::pair<std::size_t, std::size_t> cells_at(std::size_t cells, Interval index) {
  if (cells == 1) {
    return {0, 1};
  }
  return {static_cast<std::size_t>(index.low), static_cast<std::size_t>(index.high) + 1};
}

Value table_entries(const Variable& table, Interval index) {
  const auto [begin, end] = cells_at(table.values.size(), index);
  if (end - begin == 1) {
    return constant({table.values[begin], table.type});
  }
  Interval range{infinity, -infinity};
  for (std::size_t i = begin; i < end; ++i) {
    const double entry = approximate({table.values[i], table.type});
    if (std::isnan(entry) || std::abs(entry) >= 0x1p53) {
      return anything(table.type);
    }
    range = hull(range, point(entry));
  }
  return within(table.type, range);
}

}  // namespace

std::string outside_array(const Variable& array, std::int64_t index,
                          std::optional<std::int64_t> length) {
  return fmt::format("element {} is outside '{}'{}", index, array.name,
                     length ? fmt::format(", which has {}", *length) : "");
}

Value Interpreter::read(VariableId variable) const {
  if (variable < axis_count) {
    return coordinate(variable, m_state.coordinates.at(variable));
  }
  const Cells* cells = m_state.find(variable);
  return cells == nullptr ? anything(m_stencil.variables[variable].type)
                          : settled(cells->front(), m_state.coordinates);
}

Interval Interpreter::locate_element(const Expression& element) {
  const Value index = evaluate(element.operands[0]);
  const Variable& array = m_stencil.variables[*element.variable];
  const std::optional<std::int64_t> length =
      array.storage == Storage::argument
          ? m_analysis.arguments[argument_index(*element.variable)].length
          : array.length;
  const double last =
      length ? static_cast<double>(std::max<std::int64_t>(*length, 1) - 1) : infinity;
  // An index that follows the pixel takes every value of its range.
  const bool spans = m_givens.extent && index.relative && index.relative->divisor == 1 &&
                     index.relative->offset.is_point();
  const Interval inside = meet(index.range, {0, last});
  if (m_state.alive && m_state.certain && (inside.is_empty() || (spans && inside != index.range))) {
    const double outside = index.range.low < 0 ? index.range.low : index.range.high;
    m_stencil.source.refuse(element.place,
                            outside_array(array, static_cast<std::int64_t>(outside), length));
  }
  return {std::clamp(index.range.low, 0.0, last), std::clamp(index.range.high, 0.0, last)};
}

Value Interpreter::read_element(VariableId array, Interval index) {
  const Variable& variable = m_stencil.variables[array];
  if (variable.storage == Storage::constant) {
    spend(static_cast<std::size_t>(index.width()) / 64);
    return table_entries(variable, index);
  }
  const Cells* cells = m_state.find(m_referents[array]);
  if (cells == nullptr) {
    return anything(variable.type);
  }
  const auto [begin, end] = cells_at(cells->size(), index);
  Value value = (*cells)[begin];
  for (std::size_t i = begin + 1; i < end; ++i) {
    value = joined(value, (*cells)[i]);
  }
  spend((end - begin) / 4);
  return value;
}

void Interpreter::write_element(VariableId array, Interval index, const Value& value) {
  const Variable& variable = m_stencil.variables[array];
  if (variable.length.value_or(1) == 1) {
    m_state.set(m_referents[array], {value});
    return;
  }
  const Cells* before = m_state.find(m_referents[array]);
  Cells cells = before == nullptr ? filled(variable, anything(variable.type)) : *before;
  const auto [begin, end] = cells_at(cells.size(), index);
  for (std::size_t i = begin; i < end; ++i) {
    cells[i] = index.is_point() && cells.size() > 1 ? value : joined(cells[i], value);
  }
  spend(cells.size() / 4);
  m_state.set(m_referents[array], std::move(cells));
}

Cells Interpreter::filled(const Variable& array, const Value& value) {
  const std::int64_t length = array.length.value_or(1);
  const bool separate =
      length <= (is_integer(array.type) ? most_separate_integers : most_separate_reals);
  Cells cells(separate ? static_cast<std::size_t>(length) : 1, value);
  return cells;
}

void Interpreter::locate_pixel(const Expression& pixel) {
  Footprint offsets{Range(), Range(), Range()};
  const ExpressionFacts& facts = m_analysis.expressions[pixel.id];
  for (std::size_t axis = 0; axis < pixel.operands.size(); ++axis) {
    const Value index = evaluate(pixel.operands[axis]);
    const std::optional<Interval> offset = m_state.offset_of(index, axis, m_grid);
    if (offset && offset->magnitude() <= longest_reach &&
        (!facts.reached || facts.offsets.at(axis))) {
      offsets.at(axis) = including(facts.offsets.at(axis), *offset);
    } else {
      offsets.at(axis).reset();
    }
  }
  if (m_state.alive) {
    m_analysis.expressions[pixel.id].offsets = offsets;
  }
}

}  // namespace portune::stencil::abstract
