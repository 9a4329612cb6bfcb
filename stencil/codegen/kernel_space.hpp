// The variants of a stencil's kernel.
#pragma once

#include <string>
#include <vector>

#include "portune/configuration.hpp"
#include "stencil/codegen/design.hpp"

namespace portune::stencil::codegen {

struct KernelSpace {
  std::vector<Parameter> parameters;
  std::vector<std::string> conditions;
};

/// With defaults that satisfy the conditions, and that every device can run. Throws an InputError
/// if the directives leave none.
[[nodiscard]] KernelSpace derive_space(const Design& design);

}  // namespace portune::stencil::codegen
