// Unroll-and-jam: a work-item's rows go through the stencil's loops side by side, not one after
// another. Their sums then advance together, and each load is used up soon after it is made.
#pragma once

#include "stencil/codegen/listing.hpp"

namespace portune::stencil::codegen {

/// Whether the stencil's own function has a loop that all rows can share, and runs to its end.
[[nodiscard]] bool can_jam(const Design& design);

/// That of the stencil's own function.
void write_jammed_body(Draft& draft, Listing& listing);

}  // namespace portune::stencil::codegen
