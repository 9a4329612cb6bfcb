// From text to C's preprocessing tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/language/source.hpp"

namespace portune::stencil {

struct Token {
  enum class Kind : std::uint8_t {
    name,
    /// Whatever starts like one; `literal_value` judges it.
    number,
    character,
    string,
    punctuator,
    /// A character that C has no use for. It is an error only if it reaches the parser.
    stray,
    end,
  };

  Kind kind = Kind::end;
  std::string text;
  Place place;
  bool starts_line = false;
  bool follows_space = false;
  /// A macro's name that was met while that macro was being expanded, and so stays as it is.
  bool frozen = false;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] Place end_place() const {
    return {place.line, place.column + static_cast<int>(text.size())};
  }
};

using Tokens = std::vector<Token>;

/// Joins continued lines and drops comments. No `end` token is added.
[[nodiscard]] Tokens tokenise(const Source& source);

/// The token that `##` makes of two others, which has the kind `stray` if they form none.
[[nodiscard]] Token pasted(const Token& left, const Token& right);

/// For messages: "'x'", "the end of the file".
[[nodiscard]] std::string described(const Token& token);

}  // namespace portune::stencil
