// What each of a stencil's functions touches, with all that it calls.
#pragma once

#include <set>
#include <vector>

#include "stencil/language/stencil.hpp"

namespace portune::stencil::codegen {

struct Usage {
  std::set<VariableId> arguments;
  bool has_loops = false;
  /// Whether it assigns to a pixel or to a caller's array.
  bool has_effects = false;
  /// Whether it needs to know where in the grid it is.
  bool needs_place = false;
};

/// By FunctionId.
[[nodiscard]] std::vector<Usage> usage_of(const Stencil& stencil);

}  // namespace portune::stencil::codegen
