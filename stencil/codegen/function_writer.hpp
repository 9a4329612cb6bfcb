// The stencil's own functions in OpenCL C.
#pragma once

#include <string>

#include "stencil/codegen/expression_writer.hpp"

namespace portune::stencil::codegen {

/// Each takes the Item, if it needs it; the kernel's arguments that it uses, with a written image
/// as a pointer to the pixels' values; a mask, if `lanes` says so; and then its own parameters.
[[nodiscard]] std::string write_functions(const Design& design, const Lanes& lanes, Needs& needs);

/// The stencil's own function for all of a work-item's rows, if it `can_jam`. A written image is
/// then an array with a vector for each row.
[[nodiscard]] std::string write_jammed_function(const Design& design, Needs& needs);

}  // namespace portune::stencil::codegen
