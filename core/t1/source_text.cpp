#include "core/t1/source_text.hpp"

#include <algorithm>

namespace portune::t1 {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         is_digit(letter);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Hands out a source's characters with its continued lines joined.
class Scanner {
 public:
  explicit Scanner(std::string_view source) : m_rest(source) {}

  [[nodiscard]] std::string_view rest() const { return m_rest; }

  /// Consumes a line and its break, and returns it with a blank for each comment.
  std::string take_line() {
    std::string code;
    while (!at_line_end()) {
      const char letter = take();
      if (letter == '/' && accept('/')) {
        skip_line_comment();
      } else if (letter == '/' && accept('*')) {
        skip_block_comment();
        code += ' ';
      } else {
        code += letter;
        if (letter == '"' || letter == '\'') {
          copy_literal(letter, code);
        }
      }
    }
    accept('\n');
    return code;
  }

 private:
  bool at_end() {
    while (m_rest.starts_with("\\\n")) {
      m_rest.remove_prefix(2);
    }
    return m_rest.empty();
  }

  bool at_line_end() { return at_end() || m_rest.front() == '\n'; }

  char take() {
    const char letter = m_rest.front();
    m_rest.remove_prefix(1);
    return letter;
  }

  bool accept(char letter) {
    const bool found = !at_end() && m_rest.front() == letter;
    m_rest.remove_prefix(found ? 1 : 0);
    return found;
  }

  void skip_line_comment() {
    while (!at_line_end()) {
      take();
    }
  }

  void skip_block_comment() {
    while (!at_end()) {
      if (take() == '*' && accept('/')) {
        return;
      }
    }
  }

  /// An unclosed literal, such as an apostrophe in an `#error`, ends with its line.
  void copy_literal(char quote, std::string& code) {
    while (!at_line_end()) {
      const char letter = take();
      code += letter;
      if (letter == quote) {
        return;
      }
      if (letter == '\\' && !at_line_end()) {
        code += take();
      }
    }
  }

  std::string_view m_rest;
};

}  // namespace

std::vector<SourceLine> split_lines(std::string_view source) {
  std::vector<SourceLine> lines;
  for (Scanner scanner(source); !scanner.rest().empty();) {
    const std::string_view start = scanner.rest();
    SourceLine& line = lines.emplace_back();
    line.code = trim(scanner.take_line());
    line.text = start.substr(0, start.size() - scanner.rest().size());
    if (line.code.starts_with('#')) {
      const std::string_view after_hash = trim(std::string_view(line.code).substr(1));
      line.directive = leading_word(after_hash);
      line.operand = trim(after_hash.substr(line.directive.size()));
    }
  }
  return lines;
}

std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_letter)};
}

Words words_in(std::string_view text) {
  Words words;
  while (!text.empty()) {
    const std::string_view word = leading_word(text);
    if (!word.empty()) {
      words.emplace(word);
    }
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return words;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && leading_word(text) == text && !is_digit(text.front());
}

}  // namespace portune::t1
