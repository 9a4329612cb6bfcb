// A model of shapes as the tables of a model file.
#pragma once

#include "analysis/shapes/state.hpp"
#include "core/results/stored_model.hpp"

namespace portune::analysis::shapes {

[[nodiscard]] StoredModel stored(const ModelState& state);

/// Throws InputError, naming the file, if it holds no such model or a damaged one.
[[nodiscard]] ModelState restored(const ModelFile& file);

}  // namespace portune::analysis::shapes
