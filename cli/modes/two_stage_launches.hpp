#pragma once

#include <vector>

#include "analysis/two_stage/model.hpp"
#include "cli/modes/two_stage.hpp"

namespace portune::cli {

/// At least one, each with its problem and device. Throws InputError for a bad file or flag.
[[nodiscard]] std::vector<analysis::two_stage::Case> launches_asked_about(
    const analysis::two_stage::Model& model, const TwoStageQuery& query);

}  // namespace portune::cli
