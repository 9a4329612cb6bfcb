#include "core/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "core/support/overloaded.hpp"
#include "core/support/text.hpp"

namespace portune {

std::string to_text(const Value& value) {
  return std::visit(Overloaded{
                        [](std::int64_t integer) { return std::to_string(integer); },
                        [](double real) {
                          std::string text = fmt::format("{}", real);
                          const bool whole =
                              text.find_first_not_of("-0123456789") == std::string::npos;
                          return whole ? text + ".0" : text;
                        },
                        [](bool flag) { return std::string(flag ? "True" : "False"); },
                        [](const std::string& text) { return text; },
                    },
                    value);
}

std::string to_text(std::span<const std::string> names, std::span<const Value> values) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", names[i], to_text(values[i]));
  }
  return text;
}

std::string macro_text(const Value& value) {
  const bool* flag = std::get_if<bool>(&value);
  return flag != nullptr ? std::string(*flag ? "1" : "0") : to_text(value);
}

bool is_truthy(const Value& value) {
  return std::visit(Overloaded{[](const std::string& text) { return !text.empty(); },
                               [](auto number) { return static_cast<bool>(number); }},
                    value);
}

std::string listing_of(std::span<const Value> values) {
  constexpr std::size_t most_shown = 12;
  std::vector<std::string> texts;
  for (const Value& value : values.first(std::min(values.size(), most_shown))) {
    texts.push_back(to_text(value));
  }
  return fmt::format("{}{}", fmt::join(texts, ", "), values.size() > most_shown ? ", ..." : "");
}

bool denotes(std::string_view text, const Value& value) {
  return std::visit(Overloaded{
                        [&](const std::string& word) { return text == word; },
                        [&](bool flag) {
                          return boost::iequals(text, to_text(value)) || text == (flag ? "1" : "0");
                        },
                        [&](auto number) { return parse_number<decltype(number)>(text) == number; },
                    },
                    value);
}

std::vector<std::string> names_of(std::span<const Parameter> parameters) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
  }
  return names;
}

}  // namespace portune
