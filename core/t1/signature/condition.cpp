#include "core/t1/signature/condition.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

/// Nothing where only the compiler can tell.
using Integer = std::optional<std::int64_t>;

/// Past this, a result might overflow or depend on whether a number is unsigned.
constexpr std::int64_t largest_operand = 0x7FFF'FFFF;
constexpr std::size_t most_condition_tokens = 1000;

/// From the loosest to the tightest.
constexpr std::array<std::string_view, 10> binary_operators = {
    "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

Truth truth_of(Integer value) { return value ? Truth(*value != 0) : std::nullopt; }

Integer literal_value(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const int base = is_hexadecimal ? 16 : text.starts_with('0') ? 8 : 10;
  text.remove_prefix(is_hexadecimal ? 2 : 0);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? Integer(value) : std::nullopt;
}

Integer calculate(std::int64_t left, std::string_view operation, std::int64_t right) {
  const bool can_shift = right >= 0 && right < 32;
  const std::array<std::pair<std::string_view, Integer>, 16> results{{
      {"|", left | right},
      {"^", left ^ right},
      {"&", left & right},
      {"==", left == right},
      {"!=", left != right},
      {"<", left < right},
      {">", left > right},
      {"<=", left <= right},
      {">=", left >= right},
      {"<<", can_shift ? Integer(left << right) : std::nullopt},
      {">>", can_shift ? Integer(left >> right) : std::nullopt},
      {"+", left + right},
      {"-", left - right},
      {"*", left * right},
      {"/", right != 0 ? Integer(left / right) : std::nullopt},
      {"%", right != 0 ? Integer(left % right) : std::nullopt},
  }};
  return std::ranges::find(results, operation, [](const auto& entry) { return entry.first; })
      ->second;
}

Integer combine(Integer left, std::string_view operation, Integer right) {
  if (operation == "&&" || operation == "||") {
    return (operation == "&&" ? both : either)(truth_of(left), truth_of(right));
  }
  const auto is_small = [](Integer value) {
    return value && *value >= -largest_operand && *value <= largest_operand;
  };
  return is_small(left) && is_small(right) ? calculate(*left, operation, *right) : std::nullopt;
}

class ConditionReader {
 public:
  ConditionReader(std::string_view condition, const Macros& macros)
      : m_macros(macros), m_expansion(macros, tokenize(condition)) {
    take();
  }

  Integer read_all() {
    const Integer value = read_choice();
    expect("");
    return value;
  }

 private:
  Token take() {
    if (++m_taken > most_condition_tokens) {
      throw Unreadable();
    }
    return std::exchange(m_ahead, m_expansion.next().value_or(Token{}));
  }

  bool accept(std::string_view text) {
    const bool found = m_ahead == text;
    if (found) {
      take();
    }
    return found;
  }

  void expect(std::string_view text) {
    if (!accept(text)) {
      throw Unreadable();
    }
  }

  Integer read_choice() {
    const Integer condition = read_binary(0);
    if (!accept("?")) {
      return condition;
    }
    const Integer first = read_choice();
    expect(":");
    const Integer second = read_choice();
    return !condition ? condition : *condition != 0 ? first : second;
  }

  Integer read_binary(std::size_t level) {
    if (level == binary_operators.size()) {
      return read_operand();
    }
    Integer value = read_binary(level + 1);
    while (is_one_of(m_ahead.text, binary_operators.at(level))) {
      const Token operation = take();
      value = combine(value, operation.text, read_binary(level + 1));
    }
    return value;
  }

  Integer read_operand() {
    if (m_ahead == "defined") {
      return read_defined();
    }
    const Token token = take();
    if (token == "(") {
      const Integer value = read_choice();
      expect(")");
      return value;
    }
    if (token == "!") {
      return negation(truth_of(read_operand()));
    }
    if (is_one_of(token.text, "+ - ~")) {
      return token == "~" ? combine(-1, "^", read_operand())
                          : combine(0, token.text, read_operand());
    }
    if (!token.is_certain) {
      return std::nullopt;
    }
    if (is_identifier(token.text)) {
      return m_macros.is_defined(token.text).has_value() ? Integer(0) : std::nullopt;
    }
    return literal_value(token.text);
  }

  Integer read_defined() {
    Token name = m_expansion.next_unexpanded().value_or(Token{});
    const bool is_enclosed = name == "(";
    if (is_enclosed) {
      name = m_expansion.next_unexpanded().value_or(Token{});
    }
    take();
    if (is_enclosed) {
      expect(")");
    }
    return m_macros.is_defined(name.text);
  }

  const Macros& m_macros;
  Expansion m_expansion;
  /// Empty at the end.
  Token m_ahead;
  std::size_t m_taken = 0;
};

}  // namespace

Truth evaluate_condition(std::string_view condition, const Macros& macros) {
  try {
    return truth_of(ConditionReader(condition, macros).read_all());
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

}  // namespace portune::t1::signature
