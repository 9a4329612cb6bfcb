// The last steps from a checked tree to a Stencil.
#pragma once

#include "stencil/language/stencil.hpp"

namespace portune::stencil {

/// Drops the helpers that folding left unused, numbers expressions and loops, and finds the read
/// and write sets. Refuses a stencil that writes nothing, and expressions such as `a[i] = i++`,
/// whose result C leaves to the compiler.
void finish(Stencil& stencil);

}  // namespace portune::stencil
