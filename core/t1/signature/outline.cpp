#include "core/t1/signature/outline.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "core/t1/signature/condition.hpp"
#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

/// They bring in text or macros that we do not see.
bool hides_macros(std::string_view option) {
  const auto begins = [&](std::string_view prefix) { return option.starts_with(prefix); };
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"-include", "-imacros", "--pre-include", "-Xclang",
                                              "-Wp,", "--define-macro", "--undefine-macro"},
      begins);
}

void apply_options(std::span<const std::string> options, Macros& macros) {
  for (auto option = options.begin(); option != options.end(); ++option) {
    if (hides_macros(*option)) {
      throw Unreadable();
    }
    const bool defines = option->starts_with("-D");
    if (!defines && !option->starts_with("-U")) {
      continue;
    }
    const bool is_apart = option->size() == 2 && option + 1 != options.end();
    std::string operand = is_apart ? *++option : option->substr(2);
    if (operand.starts_with('=')) {
      operand.erase(0, 1);
    }
    const std::size_t equals = operand.find('=');
    if (!defines) {
      macros.undefine(operand);
    } else if (operand.find('"') != std::string::npos) {
      // Compilers differ in what they make of quotes.
      std::erase(operand, '"');
      macros.doubt(leading_word(operand));
    } else {
      macros.define(equals == std::string::npos ? operand + " 1" : operand.replace(equals, 1, " "));
    }
  }
}

class Outliner {
 public:
  Outliner(Language language, std::span<const std::string> options) : m_macros(language) {
    apply_options(options, m_macros);
  }

  void read(const SourceLine& line) {
    const std::string& directive = line.directive;
    if (directive.starts_with("if")) {
      m_branches.push_back({.outer = is_active()});
      enter_branch(line);
    } else if (directive.starts_with("el")) {
      enter_branch(line);
    } else if (directive == "endif") {
      std::ignore = innermost();
      m_branches.pop_back();
    } else if (is_active() != false) {
      read_active(line, is_active().has_value());
    }
  }

  Outline finish(std::string_view appendix) && {
    flush();
    if (!m_branches.empty() || m_open_bodies > 0 || m_open_scopes > 0) {
      throw Unreadable();
    }
    return {std::move(m_declarations), Expansion(m_macros, tokenize(appendix)).rest()};
  }

 private:
  struct Branch {
    Truth outer;
    Truth is_active = false;
    /// Whether this branch or an earlier one of the same `#if` holds.
    Truth is_settled = false;
  };

  [[nodiscard]] Truth is_active() const {
    return m_branches.empty() ? Truth(true) : m_branches.back().is_active;
  }

  Branch& innermost() {
    if (m_branches.empty()) {
      throw Unreadable();
    }
    return m_branches.back();
  }

  [[nodiscard]] Truth condition_of(const SourceLine& line) const {
    if (line.directive.ends_with("def")) {
      const Truth is_defined = m_macros.is_defined(leading_word(line.operand));
      return line.directive.ends_with("ndef") ? negation(is_defined) : is_defined;
    }
    return line.directive == "else" ? Truth(true) : evaluate_condition(line.operand, m_macros);
  }

  void enter_branch(const SourceLine& line) {
    Branch& branch = innermost();
    const Truth is_open = both(branch.outer, negation(branch.is_settled));
    const Truth holds = is_open == false ? is_open : condition_of(line);
    branch.is_active = both(is_open, holds);
    branch.is_settled = either(branch.is_settled, holds);
  }

  void read_active(const SourceLine& line, bool is_certain) {
    if (!line.code.starts_with('#')) {
      for (Token& token : tokenize(line.code)) {
        token.is_certain = is_certain;
        m_waiting.push_back(std::move(token));
      }
    } else if (line.directive == "define" || line.directive == "undef") {
      flush();
      if (!is_certain) {
        m_macros.doubt(leading_word(line.operand));
      } else if (line.directive == "define") {
        m_macros.define(line.operand);
      } else {
        m_macros.undefine(leading_word(line.operand));
      }
    } else if ((line.directive == "error" && is_certain) ||
               (line.directive == "pragma" && line.operand.starts_with("pop_macro"))) {
      throw Unreadable();
    }
  }

  /// Bodies hold most of the macros and nothing that we need, so theirs are not expanded. If that
  /// leaves the braces unbalanced, `finish` gives up.
  void flush() {
    Expansion expansion(m_macros, std::exchange(m_waiting, {}));
    while (std::optional<Token> token =
               m_open_bodies > 0 ? expansion.next_unexpanded() : expansion.next()) {
      if (m_open_bodies == 0) {
        add(*std::move(token));
      } else if (*token == "{") {
        ++m_open_bodies;
      } else if (*token == "}" && --m_open_bodies == 0) {
        close_body(*std::move(token));
      }
    }
  }

  void add(Token token) {
    if (token == ";") {
      end_declaration();
    } else if (token == "}") {
      if (--m_open_scopes < 0) {
        throw Unreadable();
      }
    } else if (token == "{" && opens_scope()) {
      ++m_open_scopes;
      m_current.clear();
    } else {
      m_open_bodies = token == "{" ? 1 : 0;
      m_current.push_back(std::move(token));
    }
  }

  /// After `namespace n` or `extern "C"`.
  [[nodiscard]] bool opens_scope() const {
    return std::ranges::count(m_current, "namespace", &Token::text) > 0 ||
           (!m_current.empty() && m_current.back().text.starts_with('"'));
  }

  /// Names may follow the body of a type that is being given one. Anything else ends with its body.
  void close_body(Token brace) {
    m_current.push_back(std::move(brace));
    if (m_current.front() != "typedef") {
      end_declaration();
    }
  }

  void end_declaration() {
    if (!m_current.empty()) {
      m_declarations.push_back(std::exchange(m_current, {}));
    }
  }

  Macros m_macros;
  std::vector<Branch> m_branches;
  /// The code since the macros last changed.
  Tokens m_waiting;
  int m_open_bodies = 0;
  int m_open_scopes = 0;
  Tokens m_current;
  std::vector<Tokens> m_declarations;
};

}  // namespace

Outline outline_of(const Program& program, Language language, std::string_view appendix) {
  Outliner outliner(language, program.options);
  for (const SourceLine& line : split_lines(program.source)) {
    outliner.read(line);
  }
  return std::move(outliner).finish(appendix);
}

}  // namespace portune::t1::signature
