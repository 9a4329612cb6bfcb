// The typed tree of a stencil's functions: C, with every name resolved and every conversion stated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "portune/buffer.hpp"
#include "stencil/language/builtins.hpp"
#include "stencil/language/source.hpp"

namespace portune::stencil {

/// An integer of any type (a uint64 as its bits), or a real, which may be infinite or NaN. It is
/// always a value of the type that goes with it. No type is float16; a `bool` is a uint8 whose
/// conversions have become `!= 0`.
using Number = std::variant<std::int64_t, double>;

/// Indices into Stencil::variables and Stencil::functions.
using VariableId = std::size_t;
using FunctionId = std::size_t;

enum class Operator : std::uint8_t {
  // clang-format off
  none,
  /// The operand has the type of the result.
  negate, complement,
  /// Both operands have the type of the result. Shift counts are taken modulo its width.
  add, subtract, multiply, divide, remainder, shift_left, shift_right, bit_and, bit_or, bit_xor,
  /// Both operands have one type; the result is an int32, 0 or 1.
  less, less_equal, greater, greater_equal, equal, not_equal,
  /// Operands of any type; the result is an int32, 0 or 1. The second is evaluated only if needed.
  logical_not, logical_and, logical_or,
  /// Evaluates the first operand, then gives the second.
  comma,
  // clang-format on
};

struct Expression {
  enum class Kind : std::uint8_t {
    /// `value`. If it came from a named constant, `variable` is that one.
    literal,
    /// The scalar `variable`. As the operand of a call, it may be a local array or a reference.
    variable,
    /// Of the array `variable`, at one int32 operand: arrays are flattened, last index fastest.
    /// An index outside the array is clamped to it.
    element,
    /// Of the image `variable`, at int32 operands x, y and, in three dimensions, z.
    pixel,
    /// The operand as `type`.
    convert,
    /// `op` on one operand, or on two.
    unary,
    binary,
    /// `a ? b : c`; `a` has any type, and the others that of the result.
    conditional,
    /// To the first operand, a variable, element or pixel, whose type the result has. Without an
    /// `op`, the second operand has that type too. With one (`+=`, and `++` as `+= 1`), the old
    /// value is converted to the second operand's type, and the result is converted back.
    assign,
    builtin,
    /// Of `function`, with one operand for each of its parameters.
    call,
  };

  Kind kind = Kind::literal;
  /// Meaningless for a call of a function without a result.
  ElementType type = ElementType::int32;
  Place place;
  std::vector<Expression> operands;

  Number value;
  std::optional<VariableId> variable;
  Operator op = Operator::none;
  /// Whether an assignment gives the old value, as `i++` does.
  bool postfix = false;
  Builtin builtin = Builtin::abs;
  FunctionId function = 0;
  /// Unique within the stencil, and below Stencil::expression_count.
  std::size_t id = 0;
};

struct Statement;

/// A scope.
struct Block {
  std::vector<Statement> statements;
};

/// What `values` leaves out starts as zero, even in a scalar or array without an initialiser.
struct Declare {
  VariableId variable = 0;
  std::vector<Expression> values;
};

struct Evaluate {
  Expression expression;
};

/// Conditions have any type, and hold unless they are zero.
struct If {
  Expression condition;
  Block then;
  Block otherwise;
};

/// `for`, `while` or `do`.
struct Loop {
  /// Below Stencil::loop_count.
  std::size_t id = 0;
  /// Only Declare and Evaluate. Its scope is the loop.
  Block start;
  std::optional<Expression> condition;
  std::optional<Expression> step;
  Block body;
  /// False for `do`, which has a condition, and no start or step.
  bool tests_first = true;
};

/// Falls through to the next one, as in C.
struct Case {
  /// Nothing for `default`.
  std::optional<std::int64_t> label;
  Block body;
};

struct Switch {
  Expression value;
  std::vector<Case> cases;
};

struct Break {};
struct Continue {};

struct Return {
  std::optional<Expression> value;
};

struct Statement {
  Place place;
  std::variant<Declare, Evaluate, Block, If, Loop, Switch, Break, Continue, Return> node;
};

/// As OpenCL C spells them: "<<", "uchar".
[[nodiscard]] std::string_view spelling(Operator op);
[[nodiscard]] std::string_view spelling(ElementType type);

[[nodiscard]] bool is_comparison(Operator op);
/// The comparison that says the same with its operands exchanged.
[[nodiscard]] Operator mirrored(Operator op);
/// Whether it is an operation that gives 0 or 1.
[[nodiscard]] bool is_comparison_or_logical(const Expression& expression);

/// Whether it holds an assignment, or a call of a helper.
[[nodiscard]] bool may_have_effects(const Expression& expression);

/// Each visits what is nested too, outermost first, and does not follow calls.
void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit);
void for_each_expression(const Block& block, const std::function<void(const Expression&)>& visit);
void for_each_expression(const Expression& expression,
                         const std::function<void(const Expression&)>& visit);

}  // namespace portune::stencil
