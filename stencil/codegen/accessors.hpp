// The code through which a kernel reaches its images and arrays, in whichever memory they are.
#pragma once

#include <string>

#include "stencil/codegen/expression_writer.hpp"
#include "stencil/codegen/text.hpp"

namespace portune::stencil::codegen {

/// What patterns about that image or array may use: its name, its type `T`, its names by role, the
/// parameters `local`, `image` and `constant`, and `3d`.
[[nodiscard]] Fields fields_of(const Design& design, std::size_t argument);

/// For all arguments, and for the tables that `needs` has as gathered.
[[nodiscard]] std::string write_accessors(const Design& design, Needs& needs);

}  // namespace portune::stencil::codegen
