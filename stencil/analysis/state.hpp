// What is known of the variables, over all the pixels that reach a point of the stencil one way.
#pragma once

#include <bitset>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "stencil/analysis/value.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil::abstract {

/// One value for a scalar or for a long array as a whole, or else one for each element.
using Cells = std::vector<Value>;

struct State {
  /// False if no pixel gets here. The rest then says nothing.
  bool alive = false;
  /// True only if every pixel does.
  bool certain = false;
  Coordinates coordinates;
  /// One that is absent may hold anything. States share what they have not changed.
  std::map<VariableId, std::shared_ptr<const Cells>> variables;
  /// By argument: the images that have surely been written.
  std::bitset<limits::arguments> written;

  [[nodiscard]] const Cells* find(VariableId variable) const;
  void set(VariableId variable, Cells cells);
  /// Drops the affine forms in terms of a counter, which is about to change.
  void forget(VariableId counter);

  /// `value` less the pixel's coordinate, if that is bounded. A position such as 0 qualifies too
  /// where few pixels come, as after `if (idx < 2)`. `grid` has the coordinates of all pixels.
  [[nodiscard]] std::optional<Interval> offset_of(const Value& value, std::size_t axis,
                                                  const Coordinates& grid) const;
};

/// The pixels of both.
[[nodiscard]] State joined(State one, State other, const Coordinates& grid);
/// For the head of a loop, which `after` has come back to. Nothing if `before` covers it.
[[nodiscard]] std::optional<State> widened(const State& before, const State& after);

}  // namespace portune::stencil::abstract
