// One step over the whole grid. Both functions ignore Evaluation::steps and Evaluation::swaps.
#pragma once

#include <vector>

#include "stencil/evaluation/evaluation.hpp"

namespace portune::stencil::host {

/// Sets the margins of each written image, which are as Stencil::arguments and have its length.
/// They hold for a device that started from the very same contents. Returns whether all are zero.
bool step_with_margins(const Stencil& stencil, const Evaluation& evaluation,
                       std::vector<Margins>& margins);

/// Faster, and reports no faults.
void step_plainly(const Stencil& stencil, const Evaluation& evaluation);

}  // namespace portune::stencil::host
