#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/space/groups.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {

/// Runs `strategy` on one group after another, while the others are held at their best so far.
/// `by_stage` says that trials will have their launches' times.
[[nodiscard]] std::unique_ptr<Strategy> grouped_search(const std::string& strategy,
                                                       const SearchContext& context,
                                                       std::vector<ParameterGroup> groups,
                                                       bool by_stage);

}  // namespace portune::orchestrator
