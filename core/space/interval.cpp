#include "core/space/interval.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

// Bounds are doubles. Rounding never reverses an order, so an operation on the ends of intervals
// bounds the same operation on floats within them. Integers are exact while they are small.

namespace portune::space {
namespace {

using expression::Operator;
using Kind = Interval::Kind;

constexpr Interval unknown{.kind = Kind::unknown};
constexpr Interval undefined{.kind = Kind::undefined};

/// Exact while the result is small.
double floor_quotient(double left, double right, Kind kind) {
  const double quotient = std::floor(left / right);
  if (kind == Kind::integer) {
    return quotient;
  }
  // The division may have rounded up to a whole number.
  const double remainder = std::fma(-quotient, right, left);
  return remainder != 0 && (remainder < 0) != (right < 0) ? quotient - 1 : quotient;
}

Interval floor_divide(const Interval& left, const Interval& right) {
  const Kind kind = common_kind(left, right);
  const Interval quotient = over_corners(
      left, right, [kind](double one, double other) { return floor_quotient(one, other, kind); });
  return left.is_small() && right.is_small() && quotient.is_small() ? quotient : unknown;
}

Interval modulo(const Interval& left, const Interval& right) {
  const Kind kind = common_kind(left, right);
  const Interval any{std::min(right.low, 0.0), std::max(right.high, 0.0), kind};
  if (!left.is_small() || right.low < 0 || left.low < 0) {
    return any;
  }
  // While the quotient stays the same, the remainder rises with one operand and falls with the
  // other. This is what lets a search skip the values between one divisor and the next.
  const double quotient = floor_quotient(left.low, right.high, kind);
  const bool points = left.is_point() && right.is_point();
  if (quotient >= Interval::small_limit ||
      (!points && quotient != floor_quotient(left.high, right.low, kind))) {
    return any;
  }
  return {std::fma(-quotient, right.high, left.low), std::fma(-quotient, right.low, left.high),
          kind};
}

}  // namespace

Interval divide(Operator op, const Interval& left, const Interval& right) {
  if (!right.is_always_true()) {
    return right.is_always_false() ? undefined : unknown;
  }
  if (op == Operator::modulo) {
    return modulo(left, right);
  }
  if (op == Operator::floor_divide) {
    return floor_divide(left, right);
  }
  Interval quotient = over_corners(left, right, std::divides());
  quotient.kind = Kind::number;
  return quotient.enclosing();
}

Interval power(const Interval& base, const Interval& exponent) {
  if (!base.is_integer() || !exponent.is_integer() || base.low < 1 || exponent.low < 0) {
    return unknown;
  }
  return Interval{std::round(std::pow(base.low, exponent.low)),
                  std::round(std::pow(base.high, exponent.high)), Kind::integer}
      .enclosing();
}

Interval Interval::widened(double low, double high, Kind kind) {
  const auto margin = [](double bound) {
    return std::abs(bound) < small_limit ? 0 : std::ceil(std::abs(bound) / small_limit);
  };
  const Interval wider{low - margin(low), high + margin(high), kind};
  return std::isfinite(wider.low) && std::isfinite(wider.high) ? wider : unknown;
}

Interval hull(const Interval& one, const Interval& other) {
  if (!one.is_number() || !other.is_number()) {
    return unknown;
  }
  return {std::min(one.low, other.low), std::max(one.high, other.high), common_kind(one, other)};
}

Interval apply(Operator op, const Interval& operand) {
  if (!operand.is_number()) {
    return operand;
  }
  switch (op) {
    case Operator::logical_not:
      return Interval::truth(operand.is_always_false(), operand.is_always_true());
    case Operator::negate:
      return {-operand.high, -operand.low, operand.kind};
    default:
      return unknown;
  }
}

}  // namespace portune::space
