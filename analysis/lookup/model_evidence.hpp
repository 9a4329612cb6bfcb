// A model of shapes as a table of its picks, for a header.
#pragma once

#include "analysis/lookup/evidence.hpp"
#include "analysis/shapes/model.hpp"

namespace portune::analysis::lookup {

[[nodiscard]] Subject subject_of(const shapes::Model& model);

/// The classes of its targets.
[[nodiscard]] std::vector<DeviceClass> classes_in(const shapes::Model& model);

/// Its picks at the shapes of its training, and on a grid that reaches beyond them.
[[nodiscard]] Evidence evidence_in(const shapes::Model& model);

}  // namespace portune::analysis::lookup
