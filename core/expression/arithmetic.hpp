// Python's arithmetic on numbers, with integers of 64 bits.
#pragma once

#include <compare>
#include <cstdint>

#include "core/expression/syntax.hpp"

namespace portune::expression {

/// Whether operands in this order pass `comparison`, an operator from `less` to `not_equal`.
[[nodiscard]] constexpr bool satisfies(Operator comparison, std::partial_ordering order) {
  switch (comparison) {
    case Operator::less:
      return std::is_lt(order);
    case Operator::less_equal:
      return std::is_lteq(order);
    case Operator::greater:
      return std::is_gt(order);
    case Operator::greater_equal:
      return std::is_gteq(order);
    case Operator::equal:
      return std::is_eq(order);
    default:
      return std::is_neq(order);
  }
}

/// `op` is any operator from `add` to `not_equal`.
[[nodiscard]] Datum apply_to_integers(Operator op, std::int64_t left, std::int64_t right);
/// `op` is any operator from `add` to `power`.
[[nodiscard]] double apply_to_reals(Operator op, double left, double right);

/// Drops the fraction, and fails if the rest does not fit.
[[nodiscard]] std::int64_t to_integer(double real);

}  // namespace portune::expression
