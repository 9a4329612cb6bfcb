// The macros that #define makes, and their expansion by C's rules.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "stencil/language/lexer.hpp"

namespace portune::stencil {

class Macros {
 public:
  explicit Macros(const Source& source) : m_source(source) {}

  /// `rest` is what follows the name on the line. A later definition replaces an earlier one.
  void define(const Token& name, std::span<const Token> rest);
  void undefine(const std::string& name) { m_macros.erase(name); }
  [[nodiscard]] bool is_defined(const std::string& name) const { return m_macros.contains(name); }

  /// Tokens from a macro's body take the place of its use.
  [[nodiscard]] Tokens expand(std::span<const Token> tokens);

 private:
  struct Macro {
    bool takes_arguments = false;
    /// If so, the last parameter is __VA_ARGS__.
    bool variadic = false;
    std::map<std::string, std::size_t> parameters;
    Tokens body;
    bool expanding = false;
  };

  /// Returns what follows the list.
  std::span<const Token> read_parameters(Macro& macro, std::span<const Token> rest) const;
  /// `pending` is a stack, in which an `end` token that names a macro marks the end of its body.
  bool has_next(Tokens& pending);
  Token take_next(Tokens& pending);
  std::vector<Tokens> take_arguments(const Token& name, const Macro& macro, Tokens& pending);
  Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments);
  void paste(Token& left, const Token& right) const;
  void count(std::size_t tokens, Place place);

  const Source& m_source;
  std::map<std::string, Macro> m_macros;
  std::size_t m_produced = 0;
  int m_nesting = 0;
};

}  // namespace portune::stencil
