#include "core/space/interval.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/expression/arithmetic.hpp"

// Bounds are doubles. Rounding never reverses an order, so an operation on the ends of intervals
// bounds the same operation on floats within them. Integers are exact while they are small.

namespace portune::space {
namespace {

using expression::Operator;
using Kind = Interval::Kind;

constexpr Interval unknown{.kind = Kind::unknown};
constexpr Interval undefined{.kind = Kind::undefined};

Kind common_kind(const Interval& left, const Interval& right) {
  return std::max(left.kind, right.kind);
}

Interval truth(bool always, bool never) {
  return {always ? 1.0 : 0, never ? 0 : 1.0, Kind::integer};
}

/// For an operation that is monotonic in each operand.
template <class Operation>
Interval over_corners(const Interval& left, const Interval& right, Operation operation) {
  const double a = operation(left.low, right.low);
  const double b = operation(left.low, right.high);
  const double c = operation(left.high, right.low);
  const double d = operation(left.high, right.high);
  return {std::min(std::min(a, b), std::min(c, d)), std::max(std::max(a, b), std::max(c, d)),
          common_kind(left, right)};
}

double floor_quotient(double left, double right, Kind kind) {
  return kind == Kind::integer ? std::floor(left / right)
                               : apply_to_reals(Operator::floor_divide, left, right);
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
  if (kind == Kind::integer) {
    return {left.low - quotient * right.high, left.high - quotient * right.low, kind};
  }
  return {std::fmod(left.low, right.high), std::fmod(left.high, right.low), kind};
}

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

Interval equality(const Interval& left, const Interval& right) {
  return truth(left.is_point() && right.is_point() && left.low == right.low,
               left.high < right.low || right.high < left.low);
}

}  // namespace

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
      return truth(operand.is_always_false(), operand.is_always_true());
    case Operator::negate:
      return {-operand.high, -operand.low, operand.kind};
    default:
      return unknown;
  }
}

Interval apply(Operator op, const Interval& left, const Interval& right) {
  const Kind kind = common_kind(left, right);
  if (kind > Kind::number) {
    return left.is_number() ? right : left;
  }
  switch (op) {
    case Operator::add:
      return Interval{left.low + right.low, left.high + right.high, kind}.enclosing();
    case Operator::subtract:
      return Interval{left.low - right.high, left.high - right.low, kind}.enclosing();
    case Operator::multiply:
      return over_corners(left, right, std::multiplies()).enclosing();
    case Operator::divide:
    case Operator::floor_divide:
    case Operator::modulo:
      return divide(op, left, right);
    case Operator::power:
      return power(left, right);
    case Operator::less:
      return truth(left.high < right.low, left.low >= right.high);
    case Operator::less_equal:
      return truth(left.high <= right.low, left.low > right.high);
    case Operator::greater:
      return truth(left.low > right.high, left.high <= right.low);
    case Operator::greater_equal:
      return truth(left.low >= right.high, left.high < right.low);
    case Operator::equal:
      return equality(left, right);
    case Operator::not_equal:
      return apply(Operator::logical_not, equality(left, right));
    default:
      return unknown;
  }
}

}  // namespace portune::space
