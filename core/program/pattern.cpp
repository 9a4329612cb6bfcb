#include "core/program/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

namespace portune::program {
namespace {

/// The library recurses for each character of a pattern and of a match, so more could overflow the
/// stack.
constexpr std::size_t longest_searched = 2000;

/// Text that any matching line must hold. It spares the library, which is slow, most lines.
std::string literal_lead(std::string_view pattern) {
  if (pattern.find('|') != std::string_view::npos) {
    return "";
  }
  pattern.remove_prefix(pattern.starts_with('^') ? 1 : 0);
  const std::size_t end = pattern.find_first_of(R"(\^$.*+?()[]{})");
  const bool last_is_optional =
      end != std::string_view::npos && end > 0 && pattern.find_first_of("*?{") == end;
  return std::string(pattern.substr(0, last_is_optional ? end - 1 : end));
}

std::string_view view_of(const std::csub_match& part) {
  return {part.first, static_cast<std::size_t>(part.length())};
}

}  // namespace

struct Pattern::Compiled {
  std::string text;
  std::regex expression;
  std::string lead;
};

Pattern::Pattern(const t1::Node& node) {
  const std::string& text = node.text();
  if (text.empty() || text.size() > longest_searched) {
    node.fail(fmt::format("a pattern must have from 1 to {} bytes", longest_searched));
  }
  try {
    m_compiled = std::make_shared<Compiled>(Compiled{text, std::regex(text), literal_lead(text)});
  } catch (const std::regex_error& error) {
    node.fail(fmt::format("'{}' is no regular expression: {}", text, error.what()));
  }
}

const std::string& Pattern::text() const { return m_compiled->text; }

std::size_t Pattern::group_count() const { return m_compiled->expression.mark_count(); }

std::vector<Pattern::Match> Pattern::matches_in(std::string_view output) const {
  std::vector<Match> matches;
  while (!output.empty()) {
    const std::size_t end = std::min(output.find_first_of("\r\n"), output.size());
    const std::string_view line = output.substr(0, std::min(end, longest_searched));
    output.remove_prefix(std::min(end + 1, output.size()));
    if (line.find(m_compiled->lead) == std::string_view::npos) {
      continue;
    }
    for (std::cregex_iterator match(line.begin(), line.end(), m_compiled->expression), none;
         match != none; ++match) {
      const Match found{view_of((*match)[0]), view_of((*match)[1])};
      // It may be only the beginning of a number.
      if (end <= longest_searched || found.whole.end() != line.end()) {
        matches.push_back(found);
      }
    }
  }
  return matches;
}

}  // namespace portune::program
