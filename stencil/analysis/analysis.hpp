// What can be proved of a stencil once its scalar arguments are known. All of it holds for the
// pixels of the grid and for the values given, and only for those.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "stencil/language/stencil.hpp"

namespace portune::stencil {

/// What is left out may be anything, which makes the results wider but never wrong.
struct Givens {
  /// Of scalar arguments, each a value of its type.
  std::map<VariableId, Number> values;
  /// Of argument arrays that declare none.
  std::map<VariableId, std::int64_t> lengths;
  /// The whole grid, at most 2^30 along an axis; z is 1 in two dimensions.
  std::optional<std::array<std::int64_t, axis_count>> extent;
};

/// Both ends are included.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool operator==(const Range&) const = default;
};

/// For x, y and z, the indices less the pixel's own, before the boundary rule applies. Nothing
/// means anywhere along that axis. In two dimensions, z is {0, 0}.
using Footprint = std::array<std::optional<Range>, axis_count>;

/// Exactly `constant` plus the sum of each factor times its variable.
struct Affine {
  std::int64_t constant = 0;
  /// By coordinate, or by counter of an enclosing CountedLoop. No factor is zero.
  std::map<VariableId, std::int64_t> factors;

  bool operator==(const Affine&) const = default;
};

/// A `for` whose counter takes `trips` values from `start` on. Its start, condition and step do
/// nothing else, and its body never assigns the counter. The start need not declare the counter.
struct CountedLoop {
  VariableId counter = 0;
  /// Not always a constant: `for (int x = idx - 2; x <= idx + 2; x++)` is counted.
  Affine start;
  std::int64_t step = 1;
  std::int64_t trips = 0;
  /// Whether the body holds a Break, Continue or Return.
  bool jumps = false;

  bool operator==(const CountedLoop&) const = default;
};

struct ExpressionFacts {
  /// False if no pixel evaluates it. The rest then says nothing.
  bool reached = false;
  /// Of an integer.
  std::optional<Range> range;
  /// Of an integer without side effects.
  std::optional<Affine> affine;
  /// Of a pixel.
  Footprint offsets;
  /// Of an element: whether its index may lie outside the array, and must be clamped to it.
  bool needs_clamp = false;
};

struct ArgumentFacts {
  /// Of all the reads of an image. Each range includes 0, so it covers the clamped reads too.
  Footprint footprint;
  /// Whether every pixel writes this image. If not, some may keep what they held.
  bool always_written = false;
  /// Of an array: as declared, or given, or else the least that holds every index, if those are
  /// bounded.
  std::optional<std::int64_t> length;
};

struct Analysis {
  /// As Stencil::arguments.
  std::vector<ArgumentFacts> arguments;
  /// By Loop::id.
  std::vector<std::optional<CountedLoop>> loops;
  /// By Expression::id.
  std::vector<ExpressionFacts> expressions;
  /// For one pixel: the arithmetic on values that are not constants, outside of indices, along
  /// the longest way. An estimate where the trips of a loop are unknown.
  std::int64_t operations = 0;

  [[nodiscard]] const ExpressionFacts& of(const Expression& expression) const {
    return expressions[expression.id];
  }
};

/// Throws an InputError that shows the place and the cause if pixels would race, or surely index
/// outside an array, divide an integer by zero or loop for ever.
[[nodiscard]] Analysis analyse(const Stencil& stencil, const Givens& givens = {});

}  // namespace portune::stencil
