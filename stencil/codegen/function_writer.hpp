// The stencil's own functions in OpenCL C.
#pragma once

#include <string>

#include "stencil/codegen/expression_writer.hpp"

namespace portune::stencil::codegen {

/// Each takes the Item, if it needs it; the kernel's arguments that it uses, with a written image
/// as a pointer to the pixels' values; a mask, if `lanes` says so; and then its own parameters.
[[nodiscard]] std::string write_functions(const Design& design, const Lanes& lanes, Needs& needs);

}  // namespace portune::stencil::codegen
