// The split that the user asks for with `--split`.
#pragma once

#include <string>
#include <vector>

#include "orchestrator/split/split_plan.hpp"

namespace portune::orchestrator {

/// A weight for each device, or none for "equal". Throws InputError.
[[nodiscard]] std::vector<double> parse_weights(const std::string& text);

/// Throws InputError unless there is one for each member, and all have room for their shares.
[[nodiscard]] Split forced_split(std::vector<double> weights, const SplitPlan& plan);

}  // namespace portune::orchestrator
