// Interval arithmetic under Python's rules. It judges a condition for many values at once.
#pragma once

#include <cstdint>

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

  [[nodiscard]] bool is_small() const { return -small_limit < low && high < small_limit; }
  /// With large bounds moved outwards, past whatever integers they were rounded from.
  [[nodiscard]] Interval enclosing() const { return is_small() ? *this : widened(low, high, kind); }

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
[[nodiscard]] Interval apply(expression::Operator op, const Interval& left, const Interval& right);

}  // namespace portune::space
