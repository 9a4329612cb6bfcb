#include "worker/program/text_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/support/text.hpp"

namespace portune::worker {
namespace {

/// Reordering a sum of doubles stays far within it, and a lost term of a checksum does not.
constexpr double default_text_tolerance = 1e-6;
constexpr std::string_view blanks = " \t\n\r\f\v";

bool is_decimal(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

/// A number, a word, or any other character.
struct Token {
  /// Empty at the end.
  std::string_view text;
  std::optional<double> number;

  [[nodiscard]] bool is_integer() const {
    return number && text.find_first_not_of("+-0123456789") == std::string_view::npos;
  }
};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : m_rest(text) {}

  [[nodiscard]] Token next() {
    m_rest.remove_prefix(std::min(m_rest.find_first_not_of(blanks), m_rest.size()));
    const std::size_t sign = at(0) == '-' || at(0) == '+' ? 1 : 0;
    std::size_t length = sign;
    if (is_decimal(at(sign)) || (at(sign) == '.' && is_decimal(at(sign + 1)))) {
      length = end_of_number(sign);
    } else {
      length = end_of(is_in_word, sign);
    }
    // Of words, only "nan" and "inf" are numbers.
    Token token{m_rest.substr(0, length), printed_number(m_rest.substr(0, length))};
    if (!token.number && (length == 0 || sign == 1)) {
      token.text = m_rest.substr(0, 1);
    }
    m_rest.remove_prefix(token.text.size());
    return token;
  }

 private:
  [[nodiscard]] char at(std::size_t index) const {
    return index < m_rest.size() ? m_rest[index] : '\0';
  }

  [[nodiscard]] std::size_t end_of(bool (*belongs)(char), std::size_t index) const {
    while (belongs(at(index))) {
      ++index;
    }
    return index;
  }

  [[nodiscard]] std::size_t end_of_number(std::size_t index) const {
    index = end_of(is_decimal, index);
    if (at(index) == '.') {
      index = end_of(is_decimal, index + 1);
    }
    const std::size_t digits = index + (at(index + 1) == '-' || at(index + 1) == '+' ? 2 : 1);
    const bool has_exponent = std::string_view("eEdD").find(at(index)) != std::string_view::npos;
    return has_exponent && is_decimal(at(digits)) ? end_of(is_decimal, digits) : index;
  }

  std::string_view m_rest;
};

double allowed_difference(const Token& actual, const Token& expected, const Tolerance& tolerance) {
  if (!actual.number || !expected.number || !std::isfinite(*expected.number)) {
    return 0;
  }
  const double size = std::abs(*expected.number);
  if (tolerance.absolute || tolerance.relative) {
    return tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * size;
  }
  return actual.is_integer() && expected.is_integer() ? 0 : default_text_tolerance * size;
}

bool tokens_agree(const Token& actual, const Token& expected, double allowed) {
  if (!actual.number || !expected.number) {
    return actual.text == expected.text;
  }
  if (allowed == 0 && actual.is_integer() && expected.is_integer()) {
    // A double cannot tell long ones apart.
    const auto digits = [](std::string_view text) {
      return text.substr(std::min(text.find_first_not_of("+-0"), text.size()));
    };
    return *actual.number == *expected.number && digits(actual.text) == digits(expected.text);
  }
  return *actual.number == *expected.number ||
         std::abs(*actual.number - *expected.number) <= allowed ||
         (std::isnan(*actual.number) && std::isnan(*expected.number));
}

std::string token_text(const Token& token) {
  if (token.text.empty()) {
    return "the end";
  }
  return token.number ? one_line(token.text) : fmt::format("'{}'", one_line(token.text));
}

}  // namespace

std::optional<double> printed_number(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  const std::size_t exponent = text.find_first_of("dD");
  return exponent == std::string_view::npos
             ? parse_number<double>(text)
             : parse_number<double>(std::string(text).replace(exponent, 1, 1, 'e'));
}

std::optional<std::string> find_difference(std::string_view actual, std::string_view expected,
                                           const Tolerance& tolerance) {
  Tokens actual_tokens(actual);
  Tokens expected_tokens(expected);
  while (true) {
    const Token got = actual_tokens.next();
    const Token wanted = expected_tokens.next();
    const double allowed = allowed_difference(got, wanted, tolerance);
    if (!tokens_agree(got, wanted, allowed)) {
      return fmt::format("line {}: {}, expected {}{}",
                         std::count(actual.begin(), got.text.begin(), '\n') + 1, token_text(got),
                         token_text(wanted),
                         allowed > 0 ? fmt::format(" within {:.3g}", allowed) : "");
    }
    if (got.text.empty()) {
      return std::nullopt;
    }
  }
}

bool has_only_nans(std::string_view text) {
  bool has_nan = false;
  Tokens tokens(text);
  for (Token token = tokens.next(); !token.text.empty(); token = tokens.next()) {
    if (token.number && !token.is_integer()) {
      if (!std::isnan(*token.number)) {
        return false;
      }
      has_nan = true;
    }
  }
  return has_nan;
}

std::string one_line(std::string_view text) {
  constexpr std::size_t longest = 400;
  text = text.substr(0, longest);
  std::string line = boost::locale::conv::utf_to_utf<char>(text.begin(), text.end());
  std::ranges::replace_if(
      line, [](unsigned char code) { return std::iscntrl(code) != 0; }, ' ');
  return line;
}

}  // namespace portune::worker
