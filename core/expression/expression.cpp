#include "core/expression/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/expression/evaluator.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/parser.hpp"

namespace portune {
namespace {

using expression::Datum;
using expression::Fault;
using expression::Heap;

/// The text around `offset`, on one line.
std::string excerpt(std::string_view text, std::size_t offset) {
  constexpr std::size_t width = 160;
  const std::size_t start = text.size() > width && offset > width / 2 ? offset - width / 2 : 0;
  std::string part(text.substr(start, width));
  std::ranges::replace_if(
      part, [](unsigned char letter) { return letter < ' '; }, ' ');
  return (start > 0 ? "..." : "") + part + (start + width < text.size() ? "..." : "");
}

}  // namespace

ExpressionError::ExpressionError(std::string_view text, const Fault& fault)
    : InputError(fmt::format("\"{}\", column {}: {}", excerpt(text, fault.offset()),
                             fault.offset() + 1, fault.what())) {}

struct Expression::Compiled {
  Compiled(std::string_view source, const Scope& scope)
      : root(expression::parse(source, scope, constants)),
        text(source),
        variables_used(variables_of(root)) {}

  template <class Convert>
  [[nodiscard]] auto evaluate(std::span<const Value> variables, Convert convert) const {
    if (!variables_used.empty() && variables_used.back() >= variables.size()) {
      throw std::invalid_argument("too few variables to evaluate " + text);
    }
    try {
      Heap heap;
      return convert(expression::evaluate(root, variables, heap));
    } catch (const Fault& fault) {
      throw ExpressionError(text, fault);
    }
  }

  Heap constants;
  expression::Node root;
  std::string text;
  std::vector<std::size_t> variables_used;
};

Expression::Expression(std::string_view text, const Scope& scope) {
  try {
    m_compiled = std::make_shared<const Compiled>(text, scope);
  } catch (const Fault& fault) {
    throw ExpressionError(text, fault);
  }
}

const std::string& Expression::text() const { return m_compiled->text; }

const expression::Node& Expression::tree() const { return m_compiled->root; }

std::span<const std::size_t> Expression::variables_used() const {
  return m_compiled->variables_used;
}

Value Expression::evaluate(std::span<const Value> variables) const {
  return m_compiled->evaluate(variables, [](Datum result) { return result.to_value(); });
}

std::vector<Value> Expression::evaluate_list(std::span<const Value> variables) const {
  return m_compiled->evaluate(variables, [](Datum result) {
    if (!result.is_sequence()) {
      expression::fail(fmt::format("expected a list, not {}", name_of(result.type())));
    }
    // A list that holds one long string many times is small only until it is copied.
    Heap copies;
    std::vector<Value> values;
    values.reserve(result.sequence().items.size());
    for (const Datum item : result.sequence().items) {
      copies.spend(item.is_text() ? item.text().size() : 0);
      values.push_back(item.to_value());
    }
    return values;
  });
}

}  // namespace portune
