// The tokens of C, as far as reading a kernel's signature needs them.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/text.hpp"

namespace portune::t1::signature {

/// The source is faulty, or beyond this reader. Either way it is left to the compiler.
class Unreadable : public std::exception {};

struct Token {
  std::string text;
  /// False if it depends on what only the compiler knows, such as the device's extensions.
  bool is_certain = true;
  /// False for a macro's name within its own expansion.
  bool may_expand = true;

  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// `code` has no comments.
[[nodiscard]] Tokens tokenize(std::string_view code);
/// For messages.
[[nodiscard]] std::string spelling_of(TokenSpan tokens);

/// The position of the bracket that closes the one which `tokens` begins with.
[[nodiscard]] std::size_t closing_bracket(TokenSpan tokens);
/// Splits at the commas outside brackets, angled ones included.
[[nodiscard]] std::vector<TokenSpan> split_at_commas(TokenSpan tokens);

}  // namespace portune::t1::signature
