#include "analysis/lookup/c_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace portune::analysis::lookup {
namespace {

/// The keywords of C and C++, and what compilers and the standard headers define.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " BUFSIZ EOF I INFINITY NAN NDEBUG NULL PAGE_SIZE SIZE_MAX SIZE_WIDTH complex errno i386"
    " imaginary linux noreturn stderr stdin stdout unix ";

bool is_reserved(const std::string& word) {
  return reserved_words.find(' ' + word + ' ') != std::string_view::npos ||
         word.starts_with("portune") || word.starts_with("PORTUNE");
}

bool is_c_letter_or_digit(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9');
}

std::string octal_escape(char byte) {
  return fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
}

}  // namespace

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    if (byte == '\n') {
      literal += "\\n";
    } else if (byte == '"' || byte == '\\' || byte == '?') {  // "??/" is a backslash in C99.
      literal += {'\\', byte};
    } else {
      literal += byte >= ' ' && byte <= '~' ? std::string(1, byte) : octal_escape(byte);
    }
  }
  return literal + '"';
}

std::string c_characters(std::string_view text) {
  constexpr std::size_t per_line = 12;
  std::string elements;
  for (std::size_t i = 0; i < text.size(); ++i) {
    elements += fmt::format("{}'{}',", i % per_line == 0 ? "\n      " : " ", octal_escape(text[i]));
  }
  return '{' + elements + " 0}";
}

std::string c_integer(std::int64_t number) {
  // A literal has no sign, and this one's magnitude is out of range.
  return number == std::numeric_limits<std::int64_t>::min() ? fmt::format("{} - 1", number + 1)
                                                            : std::to_string(number);
}

std::string c_word(std::string_view name) {
  std::string word;
  bool has_gap = false;
  for (const char byte : name) {
    if (is_c_letter_or_digit(byte)) {
      word += has_gap && !word.empty() ? std::string{'_', byte} : std::string(1, byte);
    }
    has_gap = !is_c_letter_or_digit(byte);
  }
  return word.empty() ? "unnamed" : word;
}

std::string Identifiers::distinct(const std::string& word) {
  std::string identifier = word;
  for (int count = 2; !m_taken.insert(identifier).second; ++count) {
    identifier = fmt::format("{}{}{}", word, word.ends_with('_') ? "" : "_", count);
  }
  return identifier;
}

std::string Identifiers::member(std::string_view name) {
  std::string word = c_word(name);
  if (word.front() >= '0' && word.front() <= '9') {
    word.insert(0, "p_");
  }
  return distinct(is_reserved(word) ? word + '_' : word);
}

}  // namespace portune::analysis::lookup
