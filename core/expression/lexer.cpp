#include "core/expression/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "core/expression/fault.hpp"
#include "core/support/text.hpp"

namespace portune::expression {
namespace {

constexpr std::string_view spaces = " \t\n\r\f";
constexpr auto keywords = std::to_array<std::string_view>(
    {"and", "else", "for", "if", "in", "is", "lambda", "not", "or"});
// A symbol comes before those that it starts with.
constexpr auto symbols = std::to_array<std::string_view>(
    {"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%",
     "&",  "|",  "^",  "~",  "<",  ">",  "(",  ")",  "[",  "]",  ",", "=", "!", ":"});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

int base_of(std::string_view number) {
  constexpr std::array<std::pair<std::string_view, int>, 3> marks{
      {{"xX", 16}, {"oO", 8}, {"bB", 2}}};
  for (const auto& [letters, base] : marks) {
    if (number.starts_with('0') && number.find_first_of(letters) == 1) {
      return base;
    }
  }
  return 10;
}

/// An underscore that does not stand between digits is kept, so that the number is refused.
std::string without_separators(std::string_view number) {
  const auto is_part = base_of(number) == 10 ? is_digit : is_word_letter;
  std::string digits;
  for (std::size_t i = 0; i < number.size(); ++i) {
    const bool separates = number[i] == '_' && i + 1 < number.size() && number[i + 1] != '_' &&
                           is_part(number[i - 1]) && is_part(number[i + 1]);
    if (!separates) {
      digits += number[i];
    }
  }
  return digits;
}

Datum number_from(std::string_view text, std::size_t offset) {
  const std::string digits = without_separators(text);
  const int base = base_of(text);
  if (base == 10 && digits.find_first_of(".eE") != std::string::npos) {
    if (const std::optional<double> real = parse_number<double>(digits)) {
      return Datum(*real);
    }
    fail(fmt::format("'{:.40}' is not a number that a float can hold", text), offset);
  }
  const std::string_view body = std::string_view(digits).substr(base == 10 ? 0 : 2);
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(body.begin(), body.end(), integer, base);
  if (error == std::errc::result_out_of_range) {
    fail("overflow: the number does not fit in 64 bits", offset);
  }
  const bool looks_octal = base == 10 && body.starts_with('0') && integer != 0;
  if (error != std::errc() || end != body.end() || looks_octal) {
    fail(fmt::format("'{:.40}' is not a number", text), offset);
  }
  return Datum(integer);
}

class Lexer {
 public:
  Lexer(std::string_view text, Heap& heap) : m_text(text), m_heap(heap) {}

  Token next() {
    m_start = m_end = std::min(m_text.find_first_not_of(spaces, m_end), m_text.size());
    if (m_end == m_text.size()) {
      return token(Token::Kind::end);
    }
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      return number();
    }
    if (is_word_letter(peek())) {
      return word();
    }
    if (peek() == '`') {
      return quoted_name();
    }
    return peek() == '\'' || peek() == '"' ? string() : symbol();
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return m_end + ahead < m_text.size() ? m_text[m_end + ahead] : '\0';
  }

  [[nodiscard]] std::string_view spelling() const {
    return m_text.substr(m_start, m_end - m_start);
  }

  [[nodiscard]] Token token(Token::Kind kind, Datum literal = {}) const {
    return {kind, spelling(), m_start, literal};
  }

  void skip_word() {
    while (is_word_letter(peek()) || peek() == '.') {
      ++m_end;
    }
  }

  Token number() {
    skip_word();
    const bool at_exponent =
        base_of(spelling()) == 10 && (spelling().ends_with('e') || spelling().ends_with('E'));
    if (at_exponent && (peek() == '+' || peek() == '-')) {
      ++m_end;
      skip_word();
    }
    return token(Token::Kind::literal, number_from(spelling(), m_start));
  }

  Token word() {
    skip_word();
    if (spelling() == "True" || spelling() == "False") {
      return token(Token::Kind::literal, Datum(spelling() == "True"));
    }
    const bool reserved = std::ranges::find(keywords, spelling()) != keywords.end();
    return token(reserved ? Token::Kind::symbol : Token::Kind::name);
  }

  Token quoted_name() {
    const std::size_t closing = m_text.find('`', m_start + 1);
    if (closing == std::string_view::npos) {
      fail("the name is not closed by a second `", m_start);
    }
    m_end = closing + 1;
    return {Token::Kind::name, m_text.substr(m_start + 1, closing - m_start - 1), m_start};
  }

  Token string() {
    const char quote = m_text[m_end++];
    std::string contents;
    for (; peek() != quote; ++m_end) {
      if (m_end == m_text.size() || peek() == '\n') {
        fail("the string is not closed", m_start);
      }
      contents += peek() == '\\' ? escaped() : peek();
    }
    ++m_end;
    return token(Token::Kind::literal, m_heap.store(std::move(contents)));
  }

  char escaped() {
    constexpr std::string_view written = "\\'\"nrt";
    constexpr std::string_view meant = "\\'\"\n\r\t";
    const std::size_t found = written.find(peek(1));
    if (found == std::string_view::npos) {
      fail(R"(a backslash must be followed by one of \ ' " n r t)", m_end);
    }
    ++m_end;
    return meant[found];
  }

  Token symbol() {
    for (const std::string_view symbol : symbols) {
      if (m_text.substr(m_end).starts_with(symbol)) {
        m_end += symbol.size();
        return token(Token::Kind::symbol);
      }
    }
    const bool printable = peek() > ' ' && peek() <= '~';
    fail(printable ? fmt::format("unexpected '{}'", peek()) : "unexpected character", m_start);
  }

  std::string_view m_text;
  Heap& m_heap;
  std::size_t m_start = 0;
  std::size_t m_end = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, Heap& heap) {
  Lexer lexer(text, heap);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::end);
  return tokens;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_letter);
}

}  // namespace portune::expression
