// C's types and arithmetic on known numbers. Where C leaves a result open, there is none.
#pragma once

#include <optional>
#include <span>

#include "core/workload/element.hpp"
#include "stencil/language/tree.hpp"

namespace portune::stencil {

struct TypedNumber {
  Number value;
  ElementType type = ElementType::int32;
};

/// Reals are, too.
[[nodiscard]] bool is_signed(ElementType type);
[[nodiscard]] int bits_of(ElementType type);
[[nodiscard]] ElementType unsigned_type(ElementType type);
/// C's integer promotions, and its usual arithmetic conversions.
[[nodiscard]] ElementType promoted(ElementType type);
[[nodiscard]] ElementType common_type(ElementType left, ElementType right);

/// Of an integer type.
[[nodiscard]] TypedNumber lowest_of(ElementType type);
[[nodiscard]] TypedNumber highest_of(ElementType type);

[[nodiscard]] bool is_true(const Number& number);
/// The nearest double.
[[nodiscard]] double approximate(const TypedNumber& number);
[[nodiscard]] std::optional<Number> converted(const TypedNumber& number, ElementType type);

/// `type` is that of the first operand; the rules of tree.hpp apply.
[[nodiscard]] Number computed(Operator op, ElementType type, const Number& operand);
[[nodiscard]] std::optional<Number> computed(Operator op, ElementType type, const Number& left,
                                             const Number& right);
[[nodiscard]] Number computed(Builtin builtin, ElementType type, std::span<const Number> operands);

}  // namespace portune::stencil
