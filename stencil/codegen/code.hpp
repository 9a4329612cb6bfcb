// The text of an expression, which knows when it needs parentheses.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/language/tree.hpp"

namespace portune::stencil::codegen {

/// From loose to tight. Where few readers know C's order, the operators share a level and are
/// parenthesised.
enum class Precedence : std::uint8_t {
  comma,
  assignment,
  conditional,
  logical,
  bitwise,
  comparison,
  additive,
  multiplicative,
  prefix,
  primary,
};

struct Code {
  std::string text;
  Precedence precedence = Precedence::primary;
  /// Of a binary operation.
  Operator op = Operator::none;

  /// For a place where nothing looser than `least` may stand.
  [[nodiscard]] std::string at(Precedence least) const;
  /// For a list of arguments or initialisers.
  [[nodiscard]] std::string listed() const { return at(Precedence::assignment); }
};

[[nodiscard]] Code literal_code(const Number& value, ElementType type);
[[nodiscard]] Code prefixed(Operator op, const Code& operand);
[[nodiscard]] Code infix(const Code& left, Operator op, const Code& right);
[[nodiscard]] Code cast(std::string_view type, const Code& operand);
[[nodiscard]] Code called(std::string_view function, const std::vector<Code>& arguments);
[[nodiscard]] Code chosen(const Code& condition, const Code& then, const Code& otherwise);
/// `op` is none for a plain assignment.
[[nodiscard]] Code assigned(const Code& place, Operator op, const Code& value);

}  // namespace portune::stencil::codegen
