// The values and types of C's numbers and characters.
#pragma once

#include "stencil/language/arithmetic.hpp"
#include "stencil/language/lexer.hpp"

namespace portune::stencil {

/// Of a `number` or `character` token. Refuses one that is malformed or too large.
[[nodiscard]] TypedNumber literal_value(const Source& source, const Token& token);

}  // namespace portune::stencil
