// What each operation of the tree makes of what is known of its operands.
#pragma once

#include <span>

#include "stencil/analysis/value.hpp"

namespace portune::stencil::abstract {

[[nodiscard]] Value after_conversion(const Value& operand, ElementType type);
/// Not for comparisons and logical operators, which divide the pixels instead.
[[nodiscard]] Value after(Operator op, const Value& operand);
[[nodiscard]] Value after(Operator op, const Value& left, const Value& right);
[[nodiscard]] Value after(Builtin builtin, std::span<const Value> operands,
                          const Coordinates& coordinates);

/// The sum or difference as if nothing wrapped or was rounded, so perhaps outside its type.
[[nodiscard]] Value ideal(Operator op, const Value& left, const Value& right);

}  // namespace portune::stencil::abstract
