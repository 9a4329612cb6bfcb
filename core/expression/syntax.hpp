// A parsed expression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/expression/datum.hpp"

namespace portune::expression {

enum class Operator : std::uint8_t {
  // With two operands.
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  power,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  in,
  not_in,
  subscript,
  // With one.
  negate,
  plus,
  invert,
  logical_not,
};

[[nodiscard]] constexpr bool is_comparison(Operator op) {
  return op >= Operator::less && op <= Operator::not_in;
}

enum class Form : std::uint8_t {
  constant,
  variable,
  loop_variable,
  unary,
  binary,
  /// `and` with any number of operands. `a < b < c` is parsed as `a < b and b < c`.
  conjunction,
  disjunction,
  /// The operands are the test, the result if it holds, and the result if not.
  conditional,
  list,
  tuple,
  /// The operands are the element, the iterable and, optionally, the filter.
  comprehension,
  call,
};

struct Function;

struct Node {
  Form form = Form::constant;
  Operator op = Operator::add;
  /// Where a fault of this node is reported, in bytes from the start of the text.
  std::size_t offset = 0;
  Datum constant;
  /// A variable's position in the scope; for a loop variable, how many loops lie inside its own.
  std::size_t slot = 0;
  const Function* function = nullptr;
  std::vector<Node> operands;
  /// The levels and the nodes of the tree that starts here.
  std::size_t height = 1;
  std::size_t size = 1;
  /// Its part of the text, in bytes. Known for the whole, and for the operands of `and`, `or`,
  /// `not` and `if`.
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool is(Operator wanted) const {
    return (form == Form::unary || form == Form::binary) && op == wanted;
  }
};

/// The positions in the scope of the variables that `node` reads, ascending.
[[nodiscard]] std::vector<std::size_t> variables_of(const Node& node);

/// As it is written.
[[nodiscard]] std::string_view symbol_of(Operator op);

}  // namespace portune::expression
