// A number in a problem file, written out or given as an expression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/expression/expression.hpp"
#include "core/t1/node.hpp"

namespace portune::t1 {

/// Calls `function`, and adds `place` to the message of any ExpressionError.
template <class Function>
auto located(const Place& place, const Function& function) {
  try {
    return function();
  } catch (const ExpressionError& error) {
    place.fail(error.what());
  }
}

/// Nothing for a string.
[[nodiscard]] std::optional<Number> to_number(const Value& value);
/// Nothing for a fraction, or a number out of range.
[[nodiscard]] std::optional<std::int64_t> to_integer(Number number);
/// Exact, and the same for `2` and `2.0`.
[[nodiscard]] std::string number_text(Number number);

/// Every error that it throws is an InputError that names its place.
class Formula {
 public:
  /// Evaluates at once an expression that reads no variable.
  Formula(const Node& node, const Scope& scope);
  /// For what a file implies at `place` without saying it.
  Formula(const std::string& expression, const Scope& scope, Place place);

  [[nodiscard]] const Place& place() const { return m_place; }
  [[nodiscard]] bool is_constant() const { return !m_expression; }
  [[nodiscard]] bool is(Number constant) const { return is_constant() && m_constant == constant; }
  /// Positions in Scope::variables.
  [[nodiscard]] std::span<const std::size_t> variables_used() const;
  /// Equal texts mean equal results, whatever the constants in scope were.
  [[nodiscard]] const std::string& meaning() const { return m_meaning; }

  [[nodiscard]] Number number(std::span<const Value> variables = {}) const;
  [[nodiscard]] std::int64_t integer(std::span<const Value> variables = {}) const;
  /// An integer from 1 to `limit`.
  [[nodiscard]] std::size_t count(std::size_t limit, std::span<const Value> variables = {}) const;

 private:
  void parse(const std::string& text, const Scope& scope);
  void settle(Number constant);

  Place m_place;
  std::optional<Expression> m_expression;
  Number m_constant = 0;
  std::string m_meaning;
};

}  // namespace portune::t1
