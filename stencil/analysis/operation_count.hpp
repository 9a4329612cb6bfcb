// How much arithmetic a pixel costs.
#pragma once

#include <cstdint>

#include "stencil/analysis/analysis.hpp"

namespace portune::stencil::abstract {

/// Analysis::operations, from the analysis's loops and expressions.
[[nodiscard]] std::int64_t count_operations(const Stencil& stencil, const Analysis& analysis);

}  // namespace portune::stencil::abstract
