#pragma once

#include <memory>

#include "analysis/shapes/model.hpp"
#include "runtime/chooser.hpp"

namespace portune::runtime {

/// It matches devices as a table does, and leaves the sizes to the model.
[[nodiscard]] std::unique_ptr<Chooser> chooser_by(analysis::shapes::Model model);

}  // namespace portune::runtime
