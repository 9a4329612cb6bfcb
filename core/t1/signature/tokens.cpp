#include "core/t1/signature/tokens.hpp"

#include <algorithm>

#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

std::size_t token_length(std::string_view rest) {
  if (const std::string_view word = leading_word(rest); !word.empty()) {
    return word.size();
  }
  if (rest.front() == '"' || rest.front() == '\'') {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest.front()) {
      end += rest[end] == '\\' ? 2U : 1U;
    }
    return std::min(end + 1, rest.size());
  }
  if (rest.starts_with("...")) {
    return 3;
  }
  return rest.size() > 1 && is_one_of(rest.substr(0, 2), "## :: && || == != <= >= << >>") ? 2 : 1;
}

/// By how much the token deepens the brackets.
int nesting_of(const Token& token, bool counts_angles) {
  if (is_one_of(token.text, "( [ {") || (counts_angles && token == "<")) {
    return 1;
  }
  if (is_one_of(token.text, ") ] }") || (counts_angles && token == ">")) {
    return -1;
  }
  return counts_angles && token == ">>" ? -2 : 0;
}

}  // namespace

Tokens tokenize(std::string_view code) {
  Tokens tokens;
  while (!code.empty()) {
    if (static_cast<unsigned char>(code.front()) <= ' ') {
      code.remove_prefix(1);
    } else {
      tokens.push_back({std::string(code.substr(0, token_length(code)))});
      code.remove_prefix(tokens.back().text.size());
    }
  }
  return tokens;
}

std::string spelling_of(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const bool is_apart = !text.empty() && !leading_word(token.text).empty() &&
                          !is_one_of(text.substr(text.size() - 1), "( [ < :");
    text += (is_apart ? " " : "") + token.text;
  }
  return text;
}

std::size_t closing_bracket(TokenSpan tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += nesting_of(tokens[i], tokens.front() == "<");
    if (depth <= 0) {
      return i;
    }
  }
  throw Unreadable();
}

std::vector<TokenSpan> split_at_commas(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += nesting_of(tokens[i], true);
    if (depth == 0 && tokens[i] == ",") {
      parts.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
  }
  if (depth != 0) {
    throw Unreadable();
  }
  if (!tokens.empty()) {
    parts.push_back(tokens.subspan(start));
  }
  return parts;
}

}  // namespace portune::t1::signature
