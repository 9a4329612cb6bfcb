// The functions and constants of C and OpenCL C that a stencil may use without declaring them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stencil/language/builder.hpp"

namespace portune::stencil {

/// M_PI, FLT_MAX, true and the like.
[[nodiscard]] std::optional<TypedNumber> library_constant(const std::string& name);

/// Checks a call's operands, as numbers.
using OperandMaker = std::function<std::vector<Expression>()>;

/// The call, reduced to builtins and operators. Nothing if there is no such function, and then the
/// operands are left alone: those of a misspelt helper need not be numbers.
[[nodiscard]] std::optional<Expression> library_call(Builder& build, const std::string& name,
                                                     const OperandMaker& operands, Place place);

/// The plain spellings, for suggestions.
[[nodiscard]] std::vector<std::string> library_functions();

}  // namespace portune::stencil
