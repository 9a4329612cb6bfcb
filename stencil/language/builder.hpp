// Makes typed expressions by C's rules: it states each conversion, and folds constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stencil/language/arithmetic.hpp"
#include "stencil/language/source.hpp"
#include "stencil/language/tree.hpp"

namespace portune::stencil {

[[nodiscard]] inline bool is_literal(const Expression& expression) {
  return expression.kind == Expression::Kind::literal;
}

/// A braced list would copy them.
template <class... Operands>
[[nodiscard]] std::vector<Expression> operand_list(Operands... operands) {
  std::vector<Expression> list;
  (list.push_back(std::move(operands)), ...);
  return list;
}

class Builder {
 public:
  explicit Builder(const Source& source) : m_source(source) {}

  [[nodiscard]] const Source& source() const { return m_source; }
  /// Of all that was made or counted, which must stay within limits::size.
  [[nodiscard]] std::size_t size() const { return m_size; }
  void count(std::size_t parts, Place place);

  /// Checks and converts nothing.
  Expression node(Expression::Kind kind, ElementType type, Place place,
                  std::vector<Expression> operands = {});
  Expression literal(const TypedNumber& number, Place place);
  Expression integer(std::int64_t value, Place place);
  Expression copy(const Expression& expression);

  Expression convert(Expression operand, ElementType type);
  /// To a `bool`.
  Expression truth(Expression operand);
  Expression unary(Operator op, Expression operand, Place place);
  Expression binary(Operator op, Expression left, Expression right, Place place);
  Expression conditional(Expression condition, Expression chosen, Expression other, Place place);
  /// The operands are converted to `type`.
  Expression builtin(Builtin builtin, ElementType type, std::vector<Expression> operands,
                     Place place);
  /// `boolean` says that the target is a `bool`.
  Expression assign(Operator op, Expression target, bool boolean, Expression value, Place place);

 private:
  /// The type in which `op` works on such operands.
  [[nodiscard]] ElementType working_type(Operator op, ElementType left, ElementType right,
                                         Place place) const;

  const Source& m_source;
  std::size_t m_size = 0;
};

}  // namespace portune::stencil
