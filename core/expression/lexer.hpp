// From an expression's text to its tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/expression/datum.hpp"

namespace portune::expression {

struct Token {
  /// Python's reserved words are symbols. A name may have dots in it, as `math.sqrt` has.
  enum class Kind : std::uint8_t { literal, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  Datum literal;
};

/// The last token is the end. Strings are stored in `heap`. Throws Fault.
[[nodiscard]] std::vector<Token> tokenize(std::string_view text, Heap& heap);

/// Whether `text` is letters, digits and underscores, and does not start with a digit.
[[nodiscard]] bool is_identifier(std::string_view text);

}  // namespace portune::expression
