// Interval arithmetic under Python's rules. It judges a condition for many values at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "core/expression/syntax.hpp"

namespace portune::space {

/// Encloses every result that an expression can have, were its integers unlimited.
struct Interval {
  enum class Kind : std::uint8_t {
    /// Always an int or a bool.
    integer,
    /// Always a number.
    number,
    /// Never a result, as with a division by zero.
    undefined,
    /// Anything else. The evaluation may fail.
    unknown,
  };

  double low = 0;
  double high = 0;
  Kind kind = Kind::unknown;

  /// Below this, doubles hold every integer and every floored quotient, with bits to spare.
  static constexpr double small_limit = 0x1p50;

  [[nodiscard]] static Interval of(expression::Datum datum) {
    if (!datum.is_number()) {
      return {};
    }
    return Interval{datum.real(), datum.real(), datum.is_integer() ? Kind::integer : Kind::number}
        .enclosing();
  }

  [[nodiscard]] static Interval truth(bool always, bool never) {
    return {always ? 1.0 : 0, never ? 0 : 1.0, Kind::integer};
  }

  [[nodiscard]] bool is_small() const { return -small_limit < low && high < small_limit; }
  /// With large bounds moved outwards, past whatever integers they were rounded from.
  [[nodiscard]] Interval enclosing() const {
    return is_small() ? Interval{low, high, kind} : widened(low, high, kind);
  }

  [[nodiscard]] bool is_integer() const { return kind == Kind::integer; }
  [[nodiscard]] bool is_number() const { return kind <= Kind::number; }
  [[nodiscard]] bool is_point() const { return is_number() && low == high; }
  [[nodiscard]] bool is_always_true() const { return is_number() && (low > 0 || high < 0); }
  [[nodiscard]] bool is_always_false() const { return is_point() && low == 0; }

 private:
  [[nodiscard]] static Interval widened(double low, double high, Kind kind);
};

[[nodiscard]] Interval hull(const Interval& one, const Interval& other);

[[nodiscard]] Interval apply(expression::Operator op, const Interval& operand);

// The operands of these four are numbers.

[[nodiscard]] inline Interval::Kind common_kind(const Interval& left, const Interval& right) {
  return std::max(left.kind, right.kind);
}

/// For an operation that is monotonic in each operand.
template <class Operation>
[[nodiscard]] Interval over_corners(const Interval& left, const Interval& right,
                                    Operation operation) {
  const double a = operation(left.low, right.low);
  const double b = operation(left.low, right.high);
  const double c = operation(left.high, right.low);
  const double d = operation(left.high, right.high);
  return {std::min(std::min(a, b), std::min(c, d)), std::max(std::max(a, b), std::max(c, d)),
          common_kind(left, right)};
}

/// `op` is `/`, `//` or `%`.
[[nodiscard]] Interval divide(expression::Operator op, const Interval& left, const Interval& right);
[[nodiscard]] Interval power(const Interval& base, const Interval& exponent);

/// Most of the time that indexing takes is spent here.
[[nodiscard, gnu::always_inline]] inline Interval apply(expression::Operator op,
                                                        const Interval& left,
                                                        const Interval& right) {
  using expression::Operator;
  if (!left.is_number() || !right.is_number()) {
    return {.kind = left.is_number() ? right.kind : left.kind};
  }
  const Interval::Kind kind = common_kind(left, right);
  const auto are_apart = [&] { return left.high < right.low || right.high < left.low; };
  const auto are_equal = [&] { return left.high == right.low && right.high == left.low; };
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
      return Interval::truth(left.high < right.low, left.low >= right.high);
    case Operator::less_equal:
      return Interval::truth(left.high <= right.low, left.low > right.high);
    case Operator::greater:
      return Interval::truth(left.low > right.high, left.high <= right.low);
    case Operator::greater_equal:
      return Interval::truth(left.low >= right.high, left.high < right.low);
    case Operator::equal:
      return Interval::truth(are_equal(), are_apart());
    case Operator::not_equal:
      return Interval::truth(are_apart(), are_equal());
    default:
      return {};
  }
}

}  // namespace portune::space
