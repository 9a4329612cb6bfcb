#include "stencil/codegen/code.hpp"

#include <fmt/core.h>

#include "stencil/codegen/text.hpp"

namespace portune::stencil::codegen {
namespace {

Precedence precedence_of(Operator op) {
  using enum Operator;
  switch (op) {
    case add:
    case subtract:
      return Precedence::additive;
    case multiply:
    case divide:
    case remainder:
      return Precedence::multiplicative;
    case logical_and:
    case logical_or:
      return Precedence::logical;
    case comma:
      return Precedence::comma;
    default:
      return is_comparison(op) ? Precedence::comparison : Precedence::bitwise;
  }
}

/// The loosest that an operand may be, unless it is a left one of the same kind.
Precedence loosest_operand(Precedence own) {
  switch (own) {
    case Precedence::logical:
      return Precedence::comparison;
    case Precedence::bitwise:
      return Precedence::multiplicative;
    default:
      return static_cast<Precedence>(static_cast<int>(own) + 1);
  }
}

}  // namespace

std::string Code::at(Precedence least) const {
  return precedence < least ? "(" + text + ")" : text;
}

Code literal_code(const Number& value, ElementType type) {
  std::string text = literal_text(value, type);
  const bool is_bare = text.front() != '-' && text.front() != '(';
  return {std::move(text), is_bare ? Precedence::primary : Precedence::prefix};
}

Code prefixed(Operator op, const Code& operand) {
  // Two minus signs would make a decrement.
  const Precedence least = operand.text.starts_with('-') ? Precedence::primary : Precedence::prefix;
  return {std::string(spelling(op)) + operand.at(least), Precedence::prefix};
}

Code infix(const Code& left, Operator op, const Code& right) {
  const Precedence own = precedence_of(op);
  const bool chains = own >= Precedence::additive ? left.precedence == own
                                                  : left.op == op && own != Precedence::comparison;
  return {
      fmt::format("{}{}{} {}", chains ? left.text : left.at(loosest_operand(own)),
                  op == Operator::comma ? "" : " ", spelling(op), right.at(loosest_operand(own))),
      own, op};
}

Code cast(std::string_view type, const Code& operand) {
  return {fmt::format("({}){}", type, operand.at(Precedence::prefix)), Precedence::prefix};
}

Code called(std::string_view function, const std::vector<Code>& arguments) {
  std::string list;
  for (const Code& argument : arguments) {
    list += (list.empty() ? "" : ", ") + argument.listed();
  }
  return {fmt::format("{}({})", function, list)};
}

Code chosen(const Code& condition, const Code& then, const Code& otherwise) {
  return {fmt::format("{} ? {} : {}", condition.at(Precedence::comparison),
                      then.at(Precedence::logical), otherwise.at(Precedence::conditional)),
          Precedence::conditional};
}

Code assigned(const Code& place, Operator op, const Code& value) {
  return {fmt::format("{} {}= {}", place.text, spelling(op), value.listed()),
          Precedence::assignment};
}

}  // namespace portune::stencil::codegen
