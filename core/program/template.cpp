#include "core/program/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/t1/formula.hpp"
#include "core/value.hpp"

namespace portune::program {
namespace {

constexpr std::string_view opening = "@{";

/// The position of the first closing brace outside the expression's strings.
std::size_t end_of_placeholder(std::string_view text) {
  char quote = '\0';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote != '\0') {
      i += letter == '\\' ? 1 : 0;
      quote = letter == quote ? '\0' : quote;
    } else if (letter == '\'' || letter == '"') {
      quote = letter;
    } else if (letter == '}') {
      return i;
    }
  }
  return std::string_view::npos;
}

}  // namespace

Template::Template(std::string_view text, const std::string& file, const Scope& scope) {
  parse(text, {.file = file}, scope);
}

Template::Template(const t1::Node& node, const Scope& scope) {
  parse(macro_text(node.value()), node.place(), scope);
}

std::string Template::fill(std::span<const Value> variables) const {
  std::string text;
  for (const Placeholder& placeholder : m_placeholders) {
    text += placeholder.before;
    text += macro_text(
        t1::located(placeholder.place, [&] { return placeholder.expression.evaluate(variables); }));
  }
  return text + m_rest;
}

std::set<std::size_t> Template::variables_used() const {
  std::set<std::size_t> used;
  for (const Placeholder& placeholder : m_placeholders) {
    const std::span<const std::size_t> own = placeholder.expression.variables_used();
    used.insert(own.begin(), own.end());
  }
  return used;
}

void Template::parse(std::string_view text, const t1::Place& place, const Scope& scope) {
  std::ptrdiff_t line = 1;
  const auto take = [&](std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    line += std::ranges::count(taken, '\n');
    return taken;
  };
  for (m_rest = take(text.find(opening)); !text.empty(); m_rest += take(text.find(opening))) {
    take(opening.size());
    if (m_rest.ends_with('@')) {
      m_rest += '{';
      continue;
    }
    const t1::Place here{place.file,
                         place.path.empty() ? fmt::format("line {}", line) : place.path};
    const std::size_t end = end_of_placeholder(text);
    if (end == std::string_view::npos) {
      here.fail("'@{' is never closed; write '@@{' for those two characters");
    }
    const Expression expression = t1::located(here, [&] { return Expression(take(end), scope); });
    take(1);
    if (expression.variables_used().empty()) {
      // A fault that every configuration would meet is the file's.
      std::ignore = t1::located(here, [&] { return expression.evaluate(); });
    }
    m_placeholders.push_back({std::exchange(m_rest, {}), expression, here});
  }
}

}  // namespace portune::program
