// The built-in functions, on all lanes at once.
#pragma once

#include <array>

#include "stencil/evaluation/pass.hpp"

namespace portune::stencil::host {

/// A function of fewer than three has its first operand in the other places too.
using BuiltinOperands = std::array<Lanes*, 3>;

void apply_builtin(const Site& site, Builtin builtin, const BuiltinOperands& operands,
                   Lanes& result);

}  // namespace portune::stencil::host
