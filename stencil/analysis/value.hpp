// What is known of one number, over all the pixels that reach a point of the stencil.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "stencil/analysis/analysis.hpp"
#include "stencil/analysis/interval.hpp"
#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::abstract {

/// A footprint that reaches further than this counts as unbounded.
constexpr double longest_reach = 1024;

/// Where the pixels lie, along each axis.
using Coordinates = std::array<Interval, axis_count>;

/// The number times `divisor`, less the pixel's coordinate, lies in `offset`.
struct Relative {
  std::size_t axis = 0;
  Interval offset;
  /// Lets `idx / 2 * 2` find its way back.
  double divisor = 1;

  bool operator==(const Relative&) const = default;
};

/// Each member holds by itself.
struct Value {
  ElementType type = ElementType::int32;
  /// Unless it is a NaN. An end of an integer's range that lies beyond 2^53 is infinite.
  Interval range;
  bool may_be_nan = false;
  std::optional<Number> exact;
  std::optional<Relative> relative;
  std::optional<Affine> affine;
  /// Of an integer that may have wrapped: one that has not, and is equal to it modulo 2^32. So
  /// `idx + i - 1` keeps its offset though `i` is unsigned.
  std::shared_ptr<const Value> congruent;

  bool operator==(const Value& other) const;

  /// Less the coordinate of that axis, if that is what `relative` tells.
  [[nodiscard]] std::optional<Interval> offset_from(std::size_t axis) const;
};

[[nodiscard]] Value anything(ElementType type);
[[nodiscard]] Value constant(const TypedNumber& number);
[[nodiscard]] Value within(ElementType type, Interval range);
[[nodiscard]] Value coordinate(std::size_t axis, Interval range);

/// The integers that the type holds and that a double does too.
[[nodiscard]] Interval exact_range(ElementType type);

/// With what each member implies for the others.
[[nodiscard]] Value settled(Value value);
[[nodiscard]] Value settled(Value value, const Coordinates& coordinates);

/// Either one.
[[nodiscard]] Value joined(const Value& one, const Value& other);
/// As `joined`, but a bound that has moved since `before` is given up, so that loops settle.
[[nodiscard]] Value widened(const Value& before, const Value& after);

/// The least range that holds both. `interval` is finite, and its ends are integers.
[[nodiscard]] Range including(const std::optional<Range>& range, Interval interval);

/// `left + factor * right`. Nothing if either is missing, or if its numbers grow huge.
[[nodiscard]] std::optional<Affine> combined(const std::optional<Affine>& left, std::int64_t factor,
                                             const std::optional<Affine>& right);

}  // namespace portune::stencil::abstract
