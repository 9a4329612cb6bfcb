#include "stencil/language/literals.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string>

namespace portune::stencil {
namespace {

template <class Result, class Format>
std::optional<Result> digits_value(std::string_view digits, Format format) {
  Result value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, format);
  return error == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

std::optional<TypedNumber> real_literal(std::string_view text, bool hexadecimal) {
  const bool single = text.ends_with('f');
  if (hexadecimal && text.find('p') == std::string_view::npos) {
    return std::nullopt;
  }
  text.remove_suffix(single || text.ends_with('l') ? 1 : 0);
  text.remove_prefix(hexadecimal ? 2 : 0);
  const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
  const std::optional<double> wide = digits_value<double>(text, format);
  if (!wide || !single) {
    return wide ? std::optional(TypedNumber{*wide, ElementType::float64}) : std::nullopt;
  }
  const std::optional<float> narrow = digits_value<float>(text, format);
  if (!narrow && *wide > 1) {
    return std::nullopt;
  }
  // One that is too small for a float becomes zero.
  return TypedNumber{static_cast<double>(narrow ? *narrow : static_cast<float>(*wide)),
                     ElementType::float32};
}

std::optional<TypedNumber> integer_literal(std::string_view text) {
  static const std::set<std::string_view> suffixes{"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
  const std::string_view suffix = text.substr(text.find_last_not_of("ul") + 1);
  text.remove_suffix(suffix.size());
  int base = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0x") || text.starts_with("0b")) {
    base = text[1] == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const std::optional<std::uint64_t> value = digits_value<std::uint64_t>(text, base);
  if (!value || !suffixes.contains(suffix)) {
    return std::nullopt;
  }
  const bool has_u = suffix.find('u') != std::string_view::npos;
  const bool has_l = suffix.find('l') != std::string_view::npos;
  for (const ElementType type : {ElementType::int32, ElementType::uint32, ElementType::int64}) {
    const bool allowed = is_signed(type) ? !has_u : has_u || base != 10;
    const auto highest = static_cast<std::uint64_t>(std::get<std::int64_t>(highest_of(type).value));
    if (allowed && (!has_l || bits_of(type) == 64) && *value <= highest) {
      return TypedNumber{static_cast<std::int64_t>(*value), type};
    }
  }
  return TypedNumber{static_cast<std::int64_t>(*value), ElementType::uint64};
}

std::optional<std::uint8_t> character_code(std::string_view text) {
  if (text.size() == 1) {
    return static_cast<std::uint8_t>(text[0]);
  }
  if (!text.starts_with('\\')) {
    return std::nullopt;
  }
  constexpr std::string_view letters = "abfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
  if (const std::size_t i = letters.find(text[1]); text.size() == 2 && i < letters.size()) {
    return static_cast<std::uint8_t>(meanings[i]);
  }
  return text[1] == 'x' ? digits_value<std::uint8_t>(text.substr(2), 16)
                        : digits_value<std::uint8_t>(text.substr(1), 8);
}

}  // namespace

TypedNumber literal_value(const Source& source, const Token& token) {
  std::string text = token.text;
  if (token.kind == Token::Kind::character) {
    if (const auto code = character_code(std::string_view(text).substr(1, text.size() - 2))) {
      return {std::int64_t{static_cast<std::int8_t>(*code)}, ElementType::int32};
    }
    source.refuse(token.place, "expected one character between the quotes");
  }
  std::ranges::transform(text, text.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  const bool hexadecimal = text.starts_with("0x");
  const bool real = text.find_first_of(hexadecimal ? ".p" : ".e") != std::string::npos;
  if (const auto number = real ? real_literal(text, hexadecimal) : integer_literal(text)) {
    return *number;
  }
  source.refuse(token.place, described(token) + " is not a number, or is out of range");
}

}  // namespace portune::stencil
