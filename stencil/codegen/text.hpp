// Putting OpenCL C together.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "stencil/language/tree.hpp"

namespace portune::stencil::codegen {

/// An empty value counts as false.
using Fields = std::map<std::string, std::string, std::less<>>;

/// Replaces `${key}` with its value. `${key?text}` keeps the text only if the key is true, and
/// `${!key?text}` only if it is false. Such text may hold fields and balanced braces.
[[nodiscard]] std::string fill(std::string_view pattern, const Fields& fields);

/// A value for `Fields` that says no more than true or false.
[[nodiscard]] inline std::string flag(bool holds) { return holds ? "1" : ""; }

/// An expression of exactly that type and value.
[[nodiscard]] std::string literal_text(const Number& value, ElementType type);

}  // namespace portune::stencil::codegen
