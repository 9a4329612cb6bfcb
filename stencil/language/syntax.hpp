// A file as it is written: typedefs are resolved, but no other name, and nothing is checked.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::syntax {

struct Expression;

struct Type {
  /// `pixel` is ImageCL's `Pixel`, or the element of a bare `Image`; `deduced` is `auto`.
  enum class Base : std::uint8_t { number, boolean, pixel, deduced, nothing };

  Base base = Base::number;
  ElementType element = ElementType::int32;
  bool is_const = false;
  bool image = false;
  bool reference = false;
  /// Of an array, outermost first. Null for `[]`, and for a pointer.
  std::vector<std::shared_ptr<const Expression>> extents;
  bool pointer = false;

  [[nodiscard]] bool is_scalar() const { return !image && extents.empty(); }
  /// False for `void` and `auto`.
  [[nodiscard]] bool has_element() const { return base != Base::nothing && base != Base::deduced; }
};

struct Expression {
  enum class Kind : std::uint8_t {
    literal,
    name,
    subscript,
    /// Of the function `name`.
    call,
    /// With Operator::none, it is `+`.
    unary,
    binary,
    conditional,
    /// `++` is `+= 1`.
    assign,
    address,
    dereference,
    cast,
    /// Of `type`, or else of the operand.
    size,
    /// An initialiser in braces.
    list,
  };

  Kind kind = Kind::literal;
  Place place;
  std::vector<Expression> operands;
  std::string name;
  TypedNumber literal;
  Operator op = Operator::none;
  bool postfix = false;
  std::shared_ptr<const Type> type;
  /// The levels of the tree from here down.
  int height = 1;
};

struct Declarator {
  /// A parameter may have none.
  std::string name;
  Place place;
  Type type;
  bool is_static = false;
  std::optional<Expression> initialiser;
};

struct Statement {
  enum class Kind : std::uint8_t {
    declaration,
    expression,
    block,
    /// `children` are the branch, and perhaps that of `else`.
    branch,
    /// `for` or `while`: `children` are the start and the body.
    loop,
    /// `children` as for a loop.
    do_loop,
    /// `switch`, whose one child is its body.
    selection,
    /// `case`, or without a value `default`. It is a statement of its own.
    label,
    leave,
    repeat,
    /// `return`.
    exit,
  };

  Kind kind = Kind::block;
  Place place;
  /// The expression, condition or result.
  std::optional<Expression> value;
  std::optional<Expression> step;
  std::vector<Declarator> declarators;
  std::vector<Statement> children;
};

struct Function {
  Declarator head;
  std::vector<Declarator> parameters;
  Statement body;
};

struct Unit {
  std::vector<Declarator> globals;
  /// Those that have a body.
  std::vector<Function> functions;
  /// The typedefs of the outermost scope.
  std::map<std::string, Type> types;
};

}  // namespace portune::stencil::syntax
