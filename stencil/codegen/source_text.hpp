// The whole source of a stencil's kernel.
#pragma once

#include <span>
#include <string>

#include "stencil/codegen/design.hpp"
#include "stencil/codegen/kernel.hpp"

namespace portune::stencil::codegen {

[[nodiscard]] std::string write_source(const Design& design,
                                       std::span<const KernelArgument> arguments,
                                       std::span<const Parameter> parameters);

}  // namespace portune::stencil::codegen
