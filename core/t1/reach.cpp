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

/// The variables, types and enumerators that a declaration introduces.
Words names_declared_by(std::string_view text) {
  const bool is_enumeration = words_in(text).contains("enum");
  Words names;
  std::string_view last_word;
  int depth = 0;
  bool in_value = false;
  while (!text.empty()) {
    const std::string_view word = leading_word(text);
    const char letter = text.front();
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    const auto is_among = [&](std::string_view set) {
      return set.find(letter) != std::string_view::npos;
    };
    if (!word.empty()) {
      last_word = depth == 0 && !in_value && !word.starts_with("__") ? word : last_word;
    } else if (depth == 0 && is_among("=[{},;:")) {
      names.emplace(std::exchange(last_word, {}));
      in_value = letter == '=';
    }
    depth += is_among(is_enumeration ? "([" : "([{") ? 1 : 0;
    depth -= is_among(is_enumeration ? ")]" : ")]}") ? 1 : 0;
  }
  for (const char* nameless : {"", "struct", "union", "enum"}) {
    names.erase(nameless);
  }
  return names;
}

/// Collects the words of each function, macro and declaration, and of the conditions around it.
class DefinitionScanner {
 public:
  void take(const SourceLine& line) {
    if (line.directive.starts_with("if")) {
      m_conditions.push_back(line.operand);
    } else if (line.directive.starts_with("elif") && !m_conditions.empty()) {
      m_conditions.back() += ' ' + line.operand;
    } else if (line.directive == "endif" && !m_conditions.empty()) {
      m_conditions.pop_back();
    } else if (line.directive == "define" || line.directive == "undef") {
      define({std::string(leading_word(line.operand))}, line.operand);
    }
    if (line.directive.empty()) {
      std::ranges::for_each(line.code + ' ', [this](char letter) { take(letter); });
    } else if (line.directive != "line" && m_text.find_first_not_of(' ') != std::string::npos) {
      m_directives += line.operand + ' ';
    }
  }

  [[nodiscard]] bool is_balanced() const { return m_depth == 0; }
  [[nodiscard]] std::map<std::string, Words> finish() && { return std::move(m_words); }

 private:
  void take(char letter) {
    if (letter == '{' && m_depth == 0) {
      const Words heading = words_in(m_text);
      const bool opens_value = m_text.find_last_not_of(' ') == m_text.rfind('=');
      m_function = opens_value ? "" : function_in(m_text);
      if (m_function.empty() && !opens_value &&
          (heading.contains("namespace") || heading.contains("extern"))) {
        end_definition({});
        return;
      }
    }
    m_text += letter;
    if (letter == '{') {
      ++m_depth;
    } else if (letter == '}' && m_depth == 0) {
      end_definition({});
    } else if (letter == '}' && --m_depth == 0 && !m_function.empty()) {
      end_definition({std::exchange(m_function, {})});
    } else if (letter == ';' && m_depth == 0) {
      end_definition(names_declared_by(m_text));
    }
  }

  void end_definition(const Words& names) {
    define(names, std::exchange(m_text, {}) + ' ' + std::exchange(m_directives, {}));
  }

  void define(const Words& names, std::string text) {
    for (const std::string& condition : m_conditions) {
      text += ' ' + condition;
    }
    for (const std::string& name : names) {
      m_words[name].merge(words_in(text));
    }
  }

  std::map<std::string, Words> m_words;
  /// Of each `#if` that is open.
  std::vector<std::string> m_conditions;

  // Of the definition at hand.
  std::string m_text;
  std::string m_directives;
  /// Empty if it is no function's.
  std::string m_function;
  int m_depth = 0;
};

}  // namespace

Words words_reached(std::string_view source, const Words& roots) {
  DefinitionScanner scanner;
  Words all;
  for (const SourceLine& line : split_lines(source)) {
    scanner.take(line);
    all.merge(words_in(line.directive == "line" ? "" : line.code));
  }
  const bool is_balanced = scanner.is_balanced();
  std::map<std::string, Words> unvisited = std::move(scanner).finish();
  const auto has_a_root = [&](const auto& names) {
    return std::ranges::any_of(roots, [&](const auto& root) { return names.contains(root); });
  };
  if (!is_balanced || (has_a_root(all) && !has_a_root(unvisited))) {
    return all;
  }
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
