// C's operators and conversions, on all lanes at once. A result is never one of the operands.
#pragma once

#include "stencil/evaluation/pass.hpp"

namespace portune::stencil::host {

/// `negate` or `complement`.
void apply_unary(const Site& site, Operator op, Lanes& operand, Lanes& result);
/// Arithmetic, bitwise or a comparison.
void apply_binary(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result);
void convert(const Site& site, Lanes& operand, ElementType type, Lanes& result);

/// Removes from `lanes`, and returns, those in which `condition` is not zero.
[[nodiscard]] Mask extract_true(Pass& pass, Lanes& condition, Mask& lanes);

}  // namespace portune::stencil::host
