#include "stencil/language/preprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "stencil/language/builder.hpp"
#include "stencil/language/macros.hpp"
#include "stencil/language/parser.hpp"
#include "stencil/language/warnings.hpp"

namespace portune::stencil {
namespace {

using Line = std::span<const Token>;

/// In the condition of an #if, every integer has 64 bits.
Expression condition_value(Builder& build, const syntax::Expression& node) {
  using Kind = syntax::Expression::Kind;
  const auto operand = [&](std::size_t i) { return condition_value(build, node.operands[i]); };
  Expression value;
  if (node.kind == Kind::literal && is_integer(node.literal.type)) {
    value = build.literal(node.literal, node.place);
  } else if (node.kind == Kind::unary) {
    value = build.unary(node.op, operand(0), node.place);
  } else if (node.kind == Kind::binary) {
    value = build.binary(node.op, operand(0), operand(1), node.place);
  } else if (node.kind == Kind::conditional) {
    value = build.conditional(operand(0), operand(1), operand(2), node.place);
  } else {
    build.source().refuse(node.place, "#if takes only integers, macros and operators");
  }
  const ElementType wide = is_signed(value.type) ? ElementType::int64 : ElementType::uint64;
  return build.convert(std::move(value), wide);
}

class Preprocessor {
 public:
  explicit Preprocessor(const Source& source)
      : m_source(source), m_macros(source), m_build(source) {}

  Preprocessed run() && {
    const Tokens tokens = tokenise(m_source);
    for (auto begin = tokens.begin(); begin != tokens.end();) {
      const auto end = std::find_if(begin + 1, tokens.end(),
                                    [](const Token& token) { return token.starts_line; });
      if (!begin->is("#")) {
        m_unexpanded.insert(m_unexpanded.end(), begin, active() ? end : begin);
      } else if (end - begin > 1) {
        command(begin[1], Line(begin + 2, end));
      }
      begin = end;
    }
    if (!m_conditions.empty()) {
      m_source.refuse(m_conditions.back().place, "this #if has no #endif");
    }
    flush();
    return std::move(m_result);
  }

 private:
  struct Condition {
    Place place;
    bool active = false;
    /// Whether no later branch may be taken.
    bool settled = false;
    bool in_else = false;
  };

  [[nodiscard]] bool active() const { return m_conditions.empty() || m_conditions.back().active; }

  /// Text is expanded only when the macros are about to change, so a call may span lines.
  void flush() {
    for (Token& token : m_macros.expand(std::exchange(m_unexpanded, {}))) {
      m_result.tokens.push_back(std::move(token));
    }
  }

  void warn(Place place, std::string_view cause) {
    add_warning(m_result.warnings, m_source, place, cause);
  }

  void command(const Token& word, Line rest) {
    if (word.is("if") || word.is("ifdef") || word.is("ifndef")) {
      const bool taken = active() && holds(word, rest);
      m_conditions.push_back({word.place, taken, taken || !active()});
    } else if (word.is("elif") || word.is("else") || word.is("endif")) {
      next_branch(word, rest);
    } else if (active()) {
      obey(word, rest);
    }
  }

  void next_branch(const Token& word, Line rest) {
    if (m_conditions.empty() || (m_conditions.back().in_else && !word.is("endif"))) {
      m_source.refuse(word.place, fmt::format("this #{} belongs to no #if", word.text));
    }
    if (word.is("endif")) {
      m_conditions.pop_back();
      return;
    }
    Condition& condition = m_conditions.back();
    condition.in_else = word.is("else");
    condition.active = !condition.settled && (condition.in_else || holds(word, rest));
    condition.settled = condition.settled || condition.active;
  }

  void obey(const Token& word, Line rest) {
    if (word.is("define")) {
      flush();
      const Token& name = macro_name(word, rest);
      m_macros.define(name, rest.subspan(1));
    } else if (word.is("undef")) {
      flush();
      m_macros.undefine(macro_name(word, rest).text);
    } else if (word.is("pragma")) {
      pragma(rest);
    } else if (word.is("include")) {
      // What the standard headers would declare is built in.
      if (rest.empty() || !rest[0].is("<")) {
        m_source.refuse(word.place, "a stencil is one file: put the included text here");
      }
    } else if (word.is("error")) {
      m_source.refuse(word.place, "stopped by #error");
    } else if (word.is("warning")) {
      warn(word.place, "#warning");
    } else if (!word.is("line")) {
      m_source.refuse(word.place, "unknown preprocessor command " + described(word));
    }
  }

  [[nodiscard]] const Token& macro_name(const Token& word, Line rest) const {
    if (rest.empty() || rest[0].kind != Token::Kind::name) {
      m_source.refuse(word.place, fmt::format("expected a macro's name after '{}'", word.text));
    }
    return rest[0];
  }

  bool holds(const Token& word, Line rest) {
    if (word.is("ifdef") || word.is("ifndef")) {
      return m_macros.is_defined(macro_name(word, rest).text) == word.is("ifdef");
    }
    Tokens tokens = m_macros.expand(with_defined_answered(rest));
    for (Token& token : tokens) {
      if (token.kind == Token::Kind::name) {
        token = {Token::Kind::number, token.is("true") ? "1" : "0", token.place};
      }
    }
    if (tokens.empty()) {
      m_source.refuse(word.place, fmt::format("#{} lacks its condition", word.text));
    }
    const Expression value = condition_value(m_build, parse_expression(m_source, tokens));
    if (!is_literal(value)) {
      m_source.refuse(word.place, "this condition divides by zero");
    }
    return is_true(value.value);
  }

  [[nodiscard]] Tokens with_defined_answered(Line line) const {
    Tokens tokens;
    for (std::size_t i = 0; i < line.size(); ++i) {
      tokens.push_back(line[i]);
      if (line[i].is("defined")) {
        const bool bracketed = i + 3 < line.size() && line[i + 1].is("(") && line[i + 3].is(")");
        const Token& name = macro_name(line[i], line.subspan(i + (bracketed ? 2 : 1)));
        tokens.back() = {Token::Kind::number, m_macros.is_defined(name.text) ? "1" : "0",
                         line[i].place};
        i += bracketed ? 3 : 1;
      }
    }
    return tokens;
  }

  void pragma(Line line) {
    // Hints to other compilers, which change no result.
    static const std::set<std::string> harmless{"GCC",      "OPENCL", "STDC", "clang", "ivdep",
                                                "nounroll", "omp",    "once", "unroll"};
    if (line.empty() || harmless.contains(line[0].text)) {
      return;
    }
    if (!line[0].is("imcl") && !line[0].is("clite")) {
      warn(line[0].place, "this pragma is ignored: directives start with '#pragma imcl'");
      return;
    }
    const Place place = line[0].place;
    line = line.subspan(1);
    do {
      if (line.size() < 2 || line[0].kind != Token::Kind::name || !line[1].is("(")) {
        m_source.refuse(line.empty() ? place : line[0].place,
                        "expected a directive, such as grid(in, out)");
      }
      line = directive(line);
      if (!line.empty() && (line[0].is(";") || line[0].is(","))) {
        line = line.subspan(1);
      }
    } while (!line.empty());
  }

  /// Returns the rest of the line.
  Line directive(Line line) {
    std::size_t end = 2;
    for (int open = 1; open > 0; ++end) {
      if (end == line.size()) {
        m_source.refuse(line.back().end_place(), "expected ')' to close the directive");
      }
      open += static_cast<int>(line[end].is("(")) - static_cast<int>(line[end].is(")"));
    }
    Directive result{.name = line[0], .items = {Tokens()}};
    for (Token& token : m_macros.expand(line.subspan(2, end - 3))) {
      if (token.is(",")) {
        result.items.emplace_back();
      } else {
        result.items.back().push_back(std::move(token));
      }
    }
    if (std::ranges::any_of(result.items, &Tokens::empty)) {
      m_source.refuse(line[1].place, fmt::format("'{}' has an empty item", line[0].text));
    }
    m_result.directives.push_back(std::move(result));
    return line.subspan(end);
  }

  const Source& m_source;
  Macros m_macros;
  Builder m_build;
  std::vector<Condition> m_conditions;
  Tokens m_unexpanded;
  Preprocessed m_result;
};

}  // namespace

Preprocessed preprocess(const Source& source) { return Preprocessor(source).run(); }

}  // namespace portune::stencil
