#include "stencil/language/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80U; }

/// The text without its line continuations, and where each byte of that stood.
struct Spliced {
  std::string text;
  std::vector<Place> places;
};

Spliced splice(std::string_view text) {
  Spliced spliced;
  Place place;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // As compilers do, this forgives blanks between the backslash and the end of the line.
    const std::size_t next = text[i] == '\\' ? text.find_first_not_of(" \t", i + 1) : text.size();
    if (next < text.size() && text[next] == '\n') {
      i = next;
    } else {
      spliced.text += text[i];
      spliced.places.push_back(place);
    }
    place = text[i] == '\n' ? Place{place.line + 1, 1} : Place{place.line, place.column + 1};
  }
  return spliced;
}

template <class Predicate>
std::size_t leading(std::string_view text, Predicate predicate) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, predicate) - text.begin());
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool exponent_sign = (c == '+' || c == '-') &&
                               std::string_view("eEpP").find(text[length - 1]) != std::string::npos;
    if (!is_digit(c) && !is_letter(c) && c != '.' && !exponent_sign) {
      break;
    }
  }
  return length;
}

/// Zero unless the quote closes on its line, and within the length of a token.
std::size_t quoted_length(std::string_view text) {
  for (std::size_t i = 1; i < std::min(text.size(), limits::token_bytes) && text[i] != '\n'; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == text[0]) {
      return i + 1;
    }
  }
  return 0;
}

std::size_t punctuator_length(std::string_view text) {
  static constexpr auto long_ones = std::to_array<std::string_view>(
      {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
       "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "::"});
  for (const std::string_view punctuator : long_ones) {
    if (text.starts_with(punctuator)) {
      return punctuator.size();
    }
  }
  return std::string_view("[](){}.&*+-~!/%<>^|?:;=,#").find(text[0]) != std::string::npos ? 1 : 0;
}

std::pair<Token::Kind, std::size_t> first_token(std::string_view text) {
  const char first = text[0];
  if (is_letter(first)) {
    return {Token::Kind::name, leading(text, [](char c) { return is_letter(c) || is_digit(c); })};
  }
  if (is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {Token::Kind::number, number_length(text)};
  }
  if (const std::size_t length = first == '\'' || first == '"' ? quoted_length(text) : 0) {
    return {first == '"' ? Token::Kind::string : Token::Kind::character, length};
  }
  if (const std::size_t length = punctuator_length(text)) {
    return {Token::Kind::punctuator, length};
  }
  return {Token::Kind::stray,
          std::max<std::size_t>(leading(text.substr(0, 4), is_beyond_ascii), 1)};
}

}  // namespace

Tokens tokenise(const Source& source) {
  const Spliced spliced = splice(source.text());
  Tokens tokens;
  bool starts_line = true;
  bool follows_space = false;
  for (std::string_view rest = spliced.text; !rest.empty();) {
    const Place place = spliced.places[spliced.text.size() - rest.size()];
    std::size_t length = 1;
    bool space = true;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      const std::size_t close = rest.find("*/", 2);
      if (close == std::string_view::npos) {
        source.refuse(place, "this comment is never closed");
      }
      length = close + 2;
    } else if (rest.starts_with("\xc2\xa0")) {
      length = 2;  // A no-break space, as in code copied from a web page.
    } else if (rest[0] == '\n') {
      starts_line = true;
    } else if (!is_blank(rest[0])) {
      const auto [kind, size] = first_token(rest);
      if (size > limits::token_bytes) {
        source.refuse(place, fmt::format("this word is longer than {} bytes", limits::token_bytes));
      }
      tokens.push_back({kind, std::string(rest.substr(0, size)), place,
                        std::exchange(starts_line, false), follows_space});
      length = size;
      space = false;
    }
    follows_space = space;
    rest.remove_prefix(length);
  }
  return tokens;
}

Token pasted(const Token& left, const Token& right) {
  Token token{.text = left.text + right.text, .place = left.place};
  const auto [kind, length] = first_token(token.text);
  const bool whole = length == token.text.size() && length <= limits::token_bytes;
  token.kind = whole ? kind : Token::Kind::stray;
  return token;
}

std::string described(const Token& token) {
  if (token.kind == Token::Kind::end) {
    return "the end of the " + token.text;
  }
  const auto unprintable = [](char c) { return is_beyond_ascii(c) || c < ' ' || c == '\x7f'; };
  if (token.kind == Token::Kind::stray && unprintable(token.text[0])) {
    return fmt::format("a character that is not plain ASCII (byte {:#04x})",
                       static_cast<unsigned char>(token.text[0]));
  }
  return std::ranges::any_of(token.text, unprintable) ? "quoted text" : "'" + token.text + "'";
}

}  // namespace portune::stencil
