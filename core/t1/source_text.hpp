// As much of C's lexical rules as it takes to find a kernel's directives and names.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace portune::t1 {

using Words = std::set<std::string, std::less<>>;

/// One line as the preprocessor sees it. Comments and backslashes may stretch it over several.
struct SourceLine {
  /// As written, with its line breaks.
  std::string_view text;
  /// Without comments, continuations and outer blanks.
  std::string code;
  /// `include` for an `#include` line; empty if the line is no directive.
  std::string directive;
  /// The code after the directive's name.
  std::string operand;
};

[[nodiscard]] std::vector<SourceLine> split_lines(std::string_view source);

/// The letters, digits and underscores with which `text` begins.
[[nodiscard]] std::string_view leading_word(std::string_view text);
/// Every run of letters, digits and underscores.
[[nodiscard]] Words words_in(std::string_view text);
[[nodiscard]] bool is_identifier(std::string_view text);

}  // namespace portune::t1
