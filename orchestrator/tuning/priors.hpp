// What a search may learn from, besides its own results. What is returned is notes for the user.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/results/run.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// Throws InputError if a file cannot be read, or the strategy would ignore it.
[[nodiscard]] std::vector<std::string> add_prior_files(TuningPlan& plan,
                                                       std::span<const std::string> paths);

/// Adds what the output file holds of the problem and this session cannot reuse: other sizes,
/// older sources, and classes that are not among `classes`.
[[nodiscard]] std::vector<std::string> add_stale_results(TuningPlan& plan, const Run& run,
                                                         std::span<const DeviceClass> classes);

/// Adds what a run of many problems holds under this one's name, if the strategy can use it.
void add_results_by_name(TuningPlan& plan, const Run& run);

}  // namespace portune::orchestrator
