#pragma once

#include "analysis/shapes/grid_formula.hpp"

namespace portune::analysis::shapes {

/// `grid` is what `find_grid_formula` gave. Throws InputError if no configuration may be picked.
[[nodiscard]] Model train(const DataSet& data, const GridFormula& grid);

}  // namespace portune::analysis::shapes
