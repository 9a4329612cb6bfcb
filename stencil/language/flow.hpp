// How control can leave a block, whatever the data.
#pragma once

#include "stencil/language/tree.hpp"

namespace portune::stencil {

/// Besides Return.
struct WaysOut {
  bool end = true;
  bool by_break = false;
  bool by_continue = false;
};

[[nodiscard]] WaysOut ways_out(const Block& block);

}  // namespace portune::stencil
