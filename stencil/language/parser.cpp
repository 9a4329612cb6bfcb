#include "stencil/language/parser.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "stencil/language/grammar.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace syntax {
namespace {

/// Why a token that belongs to C, or to its relatives, has no place in a stencil.
std::string_view why_unsupported(const Token& token) {
  constexpr std::string_view no_members = "stencils have no structures, vectors or members";
  static const std::map<std::string_view, std::string_view> causes{
      {"goto", "stencils have no 'goto': use break, continue or return"},
      {"template", "stencils have no templates: a helper that takes a bare Image accepts any"},
      {"struct", no_members},
      {"union", no_members},
      {"class", no_members},
      {".", no_members},
      {"->", no_members},
  };
  if (token.kind == Token::Kind::string) {
    return "stencils have no strings";
  }
  const auto found = causes.find(token.text);
  return found == causes.end() ? "" : found->second;
}

}  // namespace

Parser::Parser(const Source& source, std::span<const Token> tokens, std::string whole,
               const std::map<std::string, Type>* known_types)
    : m_source(source),
      m_tokens(tokens),
      m_end{Token::Kind::end, std::move(whole),
            tokens.empty() ? Place() : tokens.back().end_place()},
      m_known_types(known_types) {}

Unit Parser::unit() {
  Unit unit;
  while (peek().kind != Token::Kind::end) {
    if (accept(";")) {
      continue;
    }
    if (peek().is("using") && peek(1).is("namespace") && peek(2).is("std")) {
      m_next += 3;
      continue;
    }
    if (accept("using")) {
      const std::string name = expect_name("a name").text;
      expect("=");
      m_scopes.back()[name] = type_name();
      expect(";");
      continue;
    }
    for (Declarator& global : declaration(&unit.functions)) {
      unit.globals.push_back(std::move(global));
    }
  }
  for (const auto& [name, type] : m_scopes.front()) {
    if (type) {
      unit.types.emplace(name, *type);
    }
  }
  return unit;
}

const Token& Parser::peek(std::size_t ahead) const {
  return m_next + ahead < m_tokens.size() ? m_tokens[m_next + ahead] : m_end;
}

const Token& Parser::take() {
  const Token& token = peek();
  ++m_next;
  return token;
}

bool Parser::accept(std::string_view spelling) {
  const bool found = peek().is(spelling);
  m_next += found ? 1 : 0;
  return found;
}

void Parser::expect(std::string_view spelling) {
  if (accept(spelling)) {
    return;
  }
  // What is missing at the end of a line is shown there, and not on the next one.
  if (m_next > 0 && peek().place.line > m_tokens[m_next - 1].place.line &&
      peek().kind != Token::Kind::stray && why_unsupported(peek()).empty()) {
    const Token& last = m_tokens[m_next - 1];
    m_source.refuse(last.end_place(),
                    fmt::format("expected '{}' after {}", spelling, described(last)));
  }
  refuse_next(fmt::format("'{}'", spelling));
}

bool Parser::at_name() const {
  static const std::set<std::string_view> keywords{
      "auto",    "break",    "case",     "char",   "const",    "continue", "default",
      "do",      "double",   "else",     "enum",   "extern",   "float",    "for",
      "goto",    "if",       "inline",   "int",    "long",     "return",   "short",
      "signed",  "sizeof",   "static",   "struct", "switch",   "union",    "void",
      "typedef", "unsigned", "volatile", "while",  "register", "restrict"};
  return peek().kind == Token::Kind::name && !keywords.contains(peek().text);
}

const Token& Parser::expect_name(std::string_view what) {
  if (!at_name()) {
    refuse_next(what);
  }
  return take();
}

void Parser::expect_end() const {
  if (peek().kind != Token::Kind::end) {
    refuse_next("nothing more");
  }
}

void Parser::refuse_next(std::string_view expected) const {
  if (const std::string_view cause = why_unsupported(peek()); !cause.empty()) {
    m_source.refuse(peek().place, cause);
  }
  m_source.refuse(peek().place, fmt::format("expected {}, found {}", expected, described(peek())));
}

Deeper Parser::nest() { return {m_nesting, limits::nesting, m_source, peek().place}; }

}  // namespace syntax

syntax::Unit parse_unit(const Source& source, std::span<const Token> tokens) {
  return syntax::Parser(source, tokens, "file").unit();
}

syntax::Expression parse_expression(const Source& source, std::span<const Token> tokens) {
  syntax::Parser parser(source, tokens, "expression");
  syntax::Expression expression = parser.expression();
  parser.expect_end();
  return expression;
}

syntax::Type parse_type(const Source& source, std::span<const Token> tokens,
                        const syntax::Unit& unit) {
  syntax::Parser parser(source, tokens, "item", &unit.types);
  syntax::Type type = parser.type_name();
  parser.expect_end();
  return type;
}

}  // namespace portune::stencil
