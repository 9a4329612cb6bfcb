#include "core/t1/starter/structures.hpp"

#include <algorithm>

#include "core/support/text.hpp"
#include "core/workload/element.hpp"

namespace portune::t1::starter {
namespace {

using signature::Token;
using signature::TokenSpan;
using signature::Unreadable;

TokenSpan up_to(std::string_view end, TokenSpan tokens) {
  return {tokens.begin(), std::ranges::find(tokens, end, &Token::text)};
}

std::size_t rounded_up(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

class StructureReader {
 public:
  StructureReader(const KernelText& text, Language language) : m_text(text), m_language(language) {}

  Layouts read() && {
    for (TokenSpan rest = m_text.code; !rest.empty(); rest = rest.subspan(1)) {
      try {
        if (rest.front() == "typedef") {
          read_alias(up_to(";", rest.subspan(1)));
        } else if (rest.front() == "struct") {
          read_structure(rest.subspan(1));
        }
      } catch (const Unreadable&) {
        // Its size is left to the user.
      }
    }
    return std::move(m_layouts);
  }

 private:
  void read_alias(TokenSpan tokens) {
    const signature::Declarator alias = signature::read_declarator(tokens, m_language, {});
    const std::optional<Layout> layout = layout_of(alias, m_layouts, m_language);
    if (layout && alias.type.is_pointer != true) {
      m_layouts[alias.name] = *layout;
    }
  }

  void read_structure(TokenSpan rest) {
    const std::string tag(token_at(rest, 0));
    if (tag != "{" && token_at(rest, 1) != "{") {
      return;
    }
    rest = rest.subspan(tag == "{" ? 0 : 1);
    const std::size_t end = signature::closing_bracket(rest);
    const TokenSpan names = up_to(";", rest.subspan(end + 1));
    if (names.size() > 1) {
      return;
    }
    const Layout layout = layout_of_members(rest.subspan(1, end - 1));
    m_layouts[tag] = layout;
    if (!names.empty()) {
      m_layouts[names.front().text] = layout;
    }
  }

  [[nodiscard]] Layout layout_of_members(TokenSpan rest) const {
    Layout whole;
    do {
      const TokenSpan members = up_to(";", rest);
      const signature::Declarator first =
          signature::read_declarator(up_to("[", up_to(",", members)), m_language, {});
      const std::optional<Layout> each = layout_of(first, m_layouts, m_language);
      if (!each || first.name.empty() || members.size() == rest.size()) {
        throw Unreadable();
      }
      const bool is_alike = whole.bytes == 0 || whole.lane_type == each->lane_type;
      whole = {rounded_up(whole.bytes, each->alignment) + count_of(members) * each->bytes,
               std::max(whole.alignment, each->alignment),
               is_alike ? each->lane_type : std::nullopt};
      rest = rest.subspan(members.size() + 1);
    } while (!rest.empty());
    whole.bytes = rounded_up(whole.bytes, whole.alignment);
    return whole;
  }

  /// Five for `float x, y, speed[3]`.
  [[nodiscard]] std::size_t count_of(TokenSpan members) const {
    std::size_t total = 0;
    for (const TokenSpan member : signature::split_at_commas(members)) {
      std::size_t count = 1;
      for (std::ptrdiff_t i = 0; i < std::ssize(member); ++i) {
        if (is_one_of(token_at(member, i), "* :")) {
          throw Unreadable();
        }
        count *= token_at(member, i) == "[" ? extent_at(member, i + 1) : 1;
      }
      total += count;
    }
    return total;
  }

  [[nodiscard]] std::size_t extent_at(TokenSpan member, std::ptrdiff_t i) const {
    const auto constant = m_text.constants.find(token_at(member, i));
    const int extent = constant != m_text.constants.end()
                           ? constant->second
                           : parse_number<int>(token_at(member, i)).value_or(0);
    if (extent < 1 || token_at(member, i + 1) != "]") {
      throw Unreadable();
    }
    return static_cast<std::size_t>(extent);
  }

  const KernelText& m_text;
  Language m_language;
  Layouts m_layouts;
};

}  // namespace

Layouts structures_of(const KernelText& text, Language language) {
  return StructureReader(text, language).read();
}

std::optional<Layout> layout_of(const signature::Declarator& declarator, const Layouts& structures,
                                Language language) {
  if (const std::optional<signature::Numbers>& numbers = declarator.type.numbers) {
    const std::size_t lane = size_of(numbers->lane_type);
    const bool is_triple = numbers->width == 3;
    if (language == Language::opencl) {
      const std::size_t bytes = lane * (is_triple ? 4 : numbers->width);
      return Layout{bytes, bytes, numbers->lane_type};
    }
    constexpr std::size_t widest_alignment = 16;
    const std::size_t bytes = lane * numbers->width;
    return Layout{bytes, is_triple ? lane : std::min(bytes, widest_alignment), numbers->lane_type};
  }
  for (const std::string& word : words_in(declarator.spelling)) {
    if (const auto found = structures.find(word); found != structures.end()) {
      return found->second;
    }
  }
  return std::nullopt;
}

}  // namespace portune::t1::starter
