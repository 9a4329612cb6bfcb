#include "stencil/codegen/text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace portune::stencil::codegen {
namespace {

/// The length of the field whose "${" starts `pattern`.
std::size_t field_length(std::string_view pattern) {
  std::size_t end = 2;
  for (int open = 1; open > 0; ++end) {
    open += pattern.at(end) == '{' ? 1 : pattern[end] == '}' ? -1 : 0;
  }
  return end;
}

std::string field_text(std::string_view field, const Fields& fields) {
  const std::size_t question = field.find('?');
  if (question == std::string_view::npos) {
    return fields.at(std::string(field));
  }
  const std::size_t negated = field.starts_with('!') ? 1 : 0;
  const std::string& value = fields.at(std::string(field.substr(negated, question - negated)));
  return value.empty() == (negated == 1) ? fill(field.substr(question + 1), fields) : "";
}

std::string real_text(double value, bool is_single) {
  const char* suffix = is_single ? "f" : "";
  // Some runtimes' INFINITY and NAN are no constant expressions.
  if (!std::isfinite(value)) {
    return fmt::format("({1}.0{0} / 0.0{0})", suffix, std::isnan(value) ? 0 : value < 0 ? -1 : 1);
  }
  const std::string digits =
      is_single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
}

template <class Integer>
std::string signed_text(std::int64_t value, std::string_view suffix) {
  // The least has no literal, since its negation does not fit.
  return value == std::numeric_limits<Integer>::min() ? fmt::format("({}{} - 1)", value + 1, suffix)
                                                      : fmt::format("{}{}", value, suffix);
}

}  // namespace

std::string fill(std::string_view pattern, const Fields& fields) {
  std::string text;
  for (std::size_t start = pattern.find("${"); start != std::string_view::npos;
       start = pattern.find("${")) {
    const std::size_t length = field_length(pattern.substr(start));
    text += pattern.substr(0, start);
    text += field_text(pattern.substr(start + 2, length - 3), fields);
    pattern.remove_prefix(start + length);
  }
  return text += pattern;
}

std::string literal_text(const Number& value, ElementType type) {
  if (const auto* real = std::get_if<double>(&value)) {
    return real_text(*real, type == ElementType::float32);
  }
  const std::int64_t integer = std::get<std::int64_t>(value);
  switch (type) {
    case ElementType::int32:
      return signed_text<std::int32_t>(integer, "");
    case ElementType::int64:
      return signed_text<std::int64_t>(integer, "L");
    case ElementType::uint32:
      return fmt::format("{}u", integer);
    case ElementType::uint64:
      return fmt::format("{}UL", static_cast<std::uint64_t>(integer));
    default:
      return fmt::format("({}){}", spelling(type), integer);
  }
}

}  // namespace portune::stencil::codegen
