// The recursive descent behind parser.hpp, in one source for each part of C's grammar.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/language/depth.hpp"
#include "stencil/language/lexer.hpp"
#include "stencil/language/syntax.hpp"

namespace portune::stencil::syntax {

class Parser {
 public:
  /// `whole` is what the tokens are, for messages, such as "file".
  Parser(const Source& source, std::span<const Token> tokens, std::string whole,
         const std::map<std::string, Type>* known_types = nullptr);

  Unit unit();
  Expression expression();
  Type type_name();
  void expect_end() const;

 private:
  struct Specifiers {
    Type type;
    bool is_typedef = false;
    bool is_static = false;
    /// The constants of an enumeration that is defined here.
    std::vector<Declarator> enumerators;
  };

  // parser.cpp
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token& expect_name(std::string_view what);
  [[nodiscard]] bool at_name() const;
  [[noreturn]] void refuse_next(std::string_view expected) const;
  [[nodiscard]] Deeper nest();

  // parse_declarations.cpp
  [[nodiscard]] const Type* named_type(const std::string& name) const;
  [[nodiscard]] bool starts_type(std::size_t ahead = 0) const;
  [[nodiscard]] bool is_qualifier(std::size_t ahead) const;
  void qualifiers(Specifiers& specifiers);
  Specifiers specifiers();
  void base_type(Specifiers& specifiers);
  void keyword_type(Specifiers& specifiers);
  void image_type(Type& type);
  void enumeration(Specifiers& specifiers);
  Declarator declarator(const Specifiers& specifiers, bool named);
  void array_extents(Type& type);
  Expression initialiser();
  /// With `functions`, it may be the definition of one instead.
  std::vector<Declarator> declaration(std::vector<Function>* functions = nullptr);
  std::vector<Declarator> parameters();

  // parse_statements.cpp
  Statement statement();
  Statement block();
  Statement simple_statement();
  void branch(Statement& statement);
  void for_loop(Statement& statement);
  Expression bracketed();

  // parse_expressions.cpp
  [[nodiscard]] Expression finished(Expression node) const;
  Expression assignment();
  Expression conditional();
  Expression binary(int least_precedence);
  Expression unary();
  Expression size_query();
  Expression postfix(Expression operand);
  Expression primary();
  Expression function_style_cast();
  Expression name_or_call();

  const Source& m_source;
  std::span<const Token> m_tokens;
  Token m_end;
  std::size_t m_next = 0;
  int m_nesting = 0;
  const std::map<std::string, Type>* m_known_types;
  /// For each open scope, its typedefs, and with no type the names that hide outer ones.
  std::vector<std::map<std::string, std::optional<Type>>> m_scopes{1};
};

}  // namespace portune::stencil::syntax
