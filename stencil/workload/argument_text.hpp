// The values that `--arg` gives. Errors are InputErrors, for the caller to name the argument.
#pragma once

#include <string>
#include <string_view>

#include "core/arrays/array.hpp"
#include "stencil/language/tree.hpp"

namespace portune::stencil {

/// Numbers apart by commas or blanks, in optional brackets. Each is written as in C or Python.
[[nodiscard]] Array parse_array(std::string_view text, ElementType type);
[[nodiscard]] Number parse_scalar(std::string_view text, ElementType type);

/// The shortest text that `parse_scalar` turns back into the value.
[[nodiscard]] std::string scalar_text(const Number& value, ElementType type);

}  // namespace portune::stencil
