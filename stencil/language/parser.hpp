// From preprocessed tokens to syntax.
#pragma once

#include <span>

#include "stencil/language/lexer.hpp"
#include "stencil/language/syntax.hpp"

namespace portune::stencil {

[[nodiscard]] syntax::Unit parse_unit(const Source& source, std::span<const Token> tokens);

/// For the parts of a directive. Each must use up all the tokens.
[[nodiscard]] syntax::Expression parse_expression(const Source& source,
                                                  std::span<const Token> tokens);
[[nodiscard]] syntax::Type parse_type(const Source& source, std::span<const Token> tokens,
                                      const syntax::Unit& unit);

}  // namespace portune::stencil
