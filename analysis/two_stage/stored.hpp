// A two-stage model as the tables of a model file. docs/two-stage.md lists them.
#pragma once

#include "analysis/two_stage/model.hpp"
#include "core/results/stored_model.hpp"

namespace portune::analysis::two_stage {

inline constexpr const char* model_kind = "two-stage";

[[nodiscard]] StoredModel stored(const Model& model);
/// Throws InputError if the file holds none, or it is newer than this program or damaged.
[[nodiscard]] Model restored(const ModelFile& file);

}  // namespace portune::analysis::two_stage
