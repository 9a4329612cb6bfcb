// Earlier results, carried over to the space that is being searched.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "analysis/goal.hpp"
#include "core/results/run.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

using Priors = std::vector<std::shared_ptr<const Trials>>;

/// What `rows`, which are all of one problem, say of the points of `space`; null if nothing.
///
/// Parameters are matched by name. Where both sides vary some that the other lacks, twice as many
/// must be shared. One that the rows lack is taken to have had its default, and of those that the
/// space lacks, the fastest setting counts. A number that is no longer listed speaks for the
/// nearest, as does any value of a parameter that is now fixed, where that has no result.
///
/// They advise by the goal's objective, or by their times where they lack it or it takes readings.
[[nodiscard]] std::shared_ptr<const Trials> prior_for(const Space& space, const Run& run,
                                                      std::span<const Row> rows,
                                                      const analysis::Goal& goal = {});

/// Likewise for each version of each problem on each class, leaving out those that say nothing
/// and, if `is_wanted` is given, those that it refuses.
[[nodiscard]] Priors priors_in(const Space& space, const Run& run, const analysis::Goal& goal = {},
                               const std::function<bool(ProblemId, ClassId)>& is_wanted = {});

/// For the user, when `priors_in` finds none in the file at `path`.
[[nodiscard]] std::string note_on_unrelated_prior(const Space& space, const std::string& path);

}  // namespace portune::orchestrator
