#include "stencil/analysis/state.hpp"

#include <algorithm>
#include <utility>

namespace portune::stencil::abstract {
namespace {

/// `into`, with each cell merged with its twin in `other`, and without those that have none.
template <class Merge>
void merge_variables(State& into, const State& other, Merge merge) {
  for (auto entry = into.variables.begin(); entry != into.variables.end();) {
    const Cells* twin = other.find(entry->first);
    if (twin == nullptr) {
      entry = into.variables.erase(entry);
      continue;
    }
    if (twin != entry->second.get()) {
      Cells cells(twin->size());
      std::ranges::transform(*entry->second, *twin, cells.begin(), merge);
      if (cells != *entry->second) {
        entry->second = std::make_shared<Cells>(std::move(cells));
      }
    }
    ++entry;
  }
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    into.coordinates.at(axis) = hull(into.coordinates.at(axis), other.coordinates.at(axis));
  }
  into.written &= other.written;
}

}  // namespace

const Cells* State::find(VariableId variable) const {
  const auto found = variables.find(variable);
  return found == variables.end() ? nullptr : found->second.get();
}

void State::set(VariableId variable, Cells cells) {
  const Value unknown = anything(cells[0].type);
  if (std::ranges::all_of(cells, [&](const Value& cell) { return cell == unknown; })) {
    variables.erase(variable);
  } else {
    variables[variable] = std::make_shared<Cells>(std::move(cells));
  }
}

void State::forget(VariableId counter) {
  const auto mentions = [&](const Value& value) {
    const auto direct = [&](const Value& part) {
      return part.affine && part.affine->factors.contains(counter);
    };
    return direct(value) || (value.congruent && direct(*value.congruent));
  };
  for (auto& entry : variables) {
    if (std::ranges::none_of(*entry.second, mentions)) {
      continue;
    }
    Cells cells = *entry.second;
    for (Value& cell : cells) {
      if (mentions(cell)) {
        cell.affine.reset();
        cell.congruent.reset();
      }
    }
    entry.second = std::make_shared<Cells>(std::move(cells));
  }
}

std::optional<Interval> State::offset_of(const Value& value, std::size_t axis,
                                         const Coordinates& grid) const {
  const Interval here = coordinates.at(axis);
  const Interval by_position = value.range - here;
  if (const std::optional<Interval> offset = value.offset_from(axis)) {
    return offset;
  }
  const bool few = here.is_point() || here != grid.at(axis);
  // A jump to the other side, as at a periodic edge, is no neighbourhood.
  const double near = std::clamp(grid.at(axis).width() / 2, 1.0, longest_reach);
  return few && by_position.magnitude() <= near ? std::optional(by_position) : std::nullopt;
}

State joined(State one, State other, const Coordinates& grid) {
  if (!one.alive || !other.alive) {
    return std::move(one.alive ? one : other);
  }
  merge_variables(one, other, [&](const Value& first, const Value& second) {
    Value value = joined(first, second);
    if (const auto& relative = first.relative ? first.relative : second.relative;
        relative && !value.relative) {
      const std::optional<Interval> a = one.offset_of(first, relative->axis, grid);
      const std::optional<Interval> b = other.offset_of(second, relative->axis, grid);
      if (a && b) {
        value.relative = {relative->axis, hull(*a, *b)};
      }
    }
    return value;
  });
  one.certain = false;
  return one;
}

std::optional<State> widened(const State& before, const State& after) {
  State state = before;
  merge_variables(state, after,
                  [](const Value& first, const Value& second) { return widened(first, second); });
  if (state.variables == before.variables && state.coordinates == before.coordinates &&
      state.written == before.written) {
    return std::nullopt;
  }
  state.certain = false;
  return state;
}

}  // namespace portune::stencil::abstract
