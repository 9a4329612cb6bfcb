#include "core/t1/reach.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace portune::t1 {
namespace {

/// The function that `heading` begins the definition of; empty for a namespace or a structure.
std::string function_in(std::string_view heading) {
  std::string_view name;
  std::string_view last_word;
  int depth = 0;
  while (!heading.empty()) {
    const std::string_view word = leading_word(heading);
    if (!word.empty()) {
      last_word = word;
    } else if (heading.front() == '(') {
      // Attributes and launch bounds look like calls too.
      name = depth == 0 && !last_word.starts_with("__") ? last_word : name;
      ++depth;
    } else if (heading.front() == ')') {
      --depth;
    }
    heading.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return std::string(name);
}

/// Collects the words of each function and macro.
class DefinitionScanner {
 public:
  void take(const SourceLine& line) {
    if (line.directive == "define") {
      m_words[std::string(leading_word(line.operand))].merge(words_in(line.operand));
    }
    if (line.directive.empty()) {
      std::ranges::for_each(line.code + ' ', [this](char letter) { take(letter); });
    } else if (m_depth > 0 && line.directive != "line") {
      m_text += line.operand + ' ';
    }
  }

  [[nodiscard]] std::map<std::string, Words> finish() && {
    return m_depth == 0 ? std::move(m_words) : std::map<std::string, Words>();
  }

 private:
  void take(char letter) {
    m_text += letter;
    if (m_depth > 0) {
      m_depth += letter == '{' ? 1 : letter == '}' ? -1 : 0;
      if (m_depth == 0) {
        m_words[m_function].merge(words_in(std::exchange(m_text, {})));
      }
    } else if (letter == '{' || letter == '}' || letter == ';') {
      m_function = letter == '{' ? function_in(m_text) : "";
      if (m_function.empty()) {
        m_text.clear();
      } else {
        m_depth = 1;
      }
    }
  }

  std::map<std::string, Words> m_words;
  /// Of the declaration at hand.
  std::string m_text;
  std::string m_function;
  /// Of braces within that function.
  int m_depth = 0;
};

}  // namespace

Words words_reached(std::string_view source, const Words& roots) {
  DefinitionScanner scanner;
  for (const SourceLine& line : split_lines(source)) {
    scanner.take(line);
  }
  std::map<std::string, Words> unvisited = std::move(scanner).finish();
  Words reached;
  for (std::vector<std::string> names(roots.begin(), roots.end()); !names.empty();) {
    const auto definition = unvisited.extract(names.back());
    names.pop_back();
    if (definition) {
      reached.insert(definition.mapped().begin(), definition.mapped().end());
      names.insert(names.end(), definition.mapped().begin(), definition.mapped().end());
    }
  }
  return reached;
}

}  // namespace portune::t1
