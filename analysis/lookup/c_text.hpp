// Users' texts and numbers as C that means the same in C++.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace portune::analysis::lookup {

/// Of plain ASCII, whatever the bytes of `text`.
[[nodiscard]] std::string c_string(std::string_view text);
/// Likewise as the elements of an array, for what is longer than C99 lets a literal be.
[[nodiscard]] std::string c_characters(std::string_view text);
inline constexpr std::size_t longest_c_string = 4095;

[[nodiscard]] std::string c_integer(std::int64_t number);

/// Its letters and digits, with one underscore for each run of other bytes between them.
[[nodiscard]] std::string c_word(std::string_view name);

/// Makes distinct identifiers for one scope.
class Identifiers {
 public:
  /// `word` or, if that is taken, "word_2" and so on.
  [[nodiscard]] std::string distinct(const std::string& word);
  /// Likewise from any name. A keyword or a common macro gains an underscore.
  [[nodiscard]] std::string member(std::string_view name);

 private:
  std::set<std::string> m_taken;
};

}  // namespace portune::analysis::lookup
