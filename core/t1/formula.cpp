#include "core/t1/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/support/overloaded.hpp"
#include "core/t1/source_text.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

/// The expression without its spacing, then the values of the constants that it names.
std::string meaning_of(const std::string& text, const Scope& scope) {
  std::string meaning = text;
  if (text.find_first_of("'\"") == std::string::npos) {
    std::erase(meaning, ' ');
  }
  for (const std::string& word : words_in(text)) {
    if (std::ranges::find(scope.variables, word) != scope.variables.end()) {
      continue;
    }
    if (const auto constant = scope.constants.find(word); constant != scope.constants.end()) {
      meaning += fmt::format(" {}={}", word, to_text(constant->second));
    } else if (const auto list = scope.lists.find(word); list != scope.lists.end()) {
      for (const Value& item : list->second) {
        meaning += fmt::format(" {}[]={}", word, to_text(item));
      }
    }
  }
  return meaning;
}

}  // namespace

std::optional<Number> to_number(const Value& value) {
  return std::visit(Overloaded{
                        [](const std::string& /*text*/) { return std::optional<Number>(); },
                        [](auto number) { return std::optional(static_cast<Number>(number)); },
                    },
                    value);
}

std::optional<std::int64_t> to_integer(Number number) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (number >= Limits::min() && number <= Limits::max()) {
    if (const auto integer = static_cast<std::int64_t>(number); integer == number) {
      return integer;
    }
  }
  return std::nullopt;
}

std::string number_text(Number number) {
  const auto real = static_cast<double>(number);
  return real == number ? fmt::format("{}", real) : fmt::format("{:.0f}", number);
}

Formula::Formula(const Node& node, const Scope& scope) : m_place(node.place()) {
  if (node.is_text()) {
    parse(node.text(), scope);
  } else {
    settle(node.number());
  }
}

Formula::Formula(const std::string& expression, const Scope& scope, Place place)
    : m_place(std::move(place)) {
  parse(expression, scope);
}

std::span<const std::size_t> Formula::variables_used() const {
  return m_expression ? m_expression->variables_used() : std::span<const std::size_t>();
}

Number Formula::number(std::span<const Value> variables) const {
  if (!m_expression) {
    return m_constant;
  }
  const Expression& expression = *m_expression;
  const Value value = located(m_place, [&] { return expression.evaluate(variables); });
  if (const std::optional<Number> result = to_number(value)) {
    return *result;
  }
  m_place.fail(fmt::format("expected a number, but found the string '{}'", to_text(value)));
}

std::int64_t Formula::integer(std::span<const Value> variables) const {
  const Number result = number(variables);
  if (const std::optional<std::int64_t> whole = to_integer(result)) {
    return *whole;
  }
  m_place.fail(fmt::format("{} is not a whole number of 64 bits", number_text(result)));
}

std::size_t Formula::count(std::size_t limit, std::span<const Value> variables) const {
  const std::int64_t result = integer(variables);
  if (result < 1 || std::cmp_greater(result, limit)) {
    m_place.fail(fmt::format("{} is not between 1 and the limit of {}", result, limit));
  }
  return static_cast<std::size_t>(result);
}

void Formula::parse(const std::string& text, const Scope& scope) {
  m_expression = located(m_place, [&] { return Expression(text, scope); });
  if (variables_used().empty()) {
    settle(number(Values(scope.variables.size())));
  } else {
    m_meaning = meaning_of(text, scope);
  }
}

void Formula::settle(Number constant) {
  m_expression.reset();
  m_constant = constant;
  m_meaning = number_text(constant);
}

}  // namespace portune::t1
