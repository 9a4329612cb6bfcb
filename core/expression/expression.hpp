// The subset of Python that problem files use. docs/expressions.md gives the rules.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "portune/configuration.hpp"

namespace portune {

namespace expression {
class Fault;
struct Node;
}  // namespace expression

/// Its message quotes the expression and gives the column and the cause. Callers add the file.
class ExpressionError : public InputError {
 public:
  using InputError::InputError;
  ExpressionError(std::string_view text, const expression::Fault& fault);
};

/// The names that an expression may use. On a clash, the earlier member wins, but `min` and `max`
/// still take a constant that is also a list.
struct Scope {
  /// Their values are given, in this order, at each evaluation.
  std::vector<std::string> variables;
  std::map<std::string, Value> constants;
  std::map<std::string, std::vector<Value>> lists;
};

/// Parsed once, with its names resolved. It is cheap to copy and to evaluate.
class Expression {
 public:
  Expression(std::string_view text, const Scope& scope);

  [[nodiscard]] const std::string& text() const;
  /// For analysis. It lives as long as any copy of the expression.
  [[nodiscard]] const expression::Node& tree() const;
  /// The positions in Scope::variables that it reads, ascending.
  [[nodiscard]] std::span<const std::size_t> variables_used() const;

  /// Throws if the result is a list.
  [[nodiscard]] Value evaluate(std::span<const Value> variables = {}) const;
  /// Throws unless the result is a flat list, tuple or range.
  [[nodiscard]] std::vector<Value> evaluate_list(std::span<const Value> variables = {}) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> m_compiled;
};

}  // namespace portune
