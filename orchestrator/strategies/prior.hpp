// Earlier results, carried over to the space that is being searched.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/run.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

using Priors = std::vector<std::shared_ptr<const Trials>>;

/// What `rows`, which are all of one problem, say of the points of `space`; null if nothing.
///
/// Parameters are matched by name, and at least half of each side's must be. One that the rows
/// lack is taken to have had its default, and of those that the space lacks, the fastest setting
/// counts. A number that is no longer listed speaks for the nearest, where that has no result.
[[nodiscard]] std::shared_ptr<const Trials> prior_for(const Space& space, const Run& run,
                                                      std::span<const Row> rows);

/// Likewise for each version of each problem on each class, leaving out those that say nothing.
[[nodiscard]] Priors priors_in(const Space& space, const Run& run);

}  // namespace portune::orchestrator
