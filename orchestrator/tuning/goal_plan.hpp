// The goal and the metrics of a `tune`, from its flags, the problem's file and the stored run.
#pragma once

#include <set>
#include <string>

#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// Reads the output's metrics into `options`, if a goal or a new metric could refer to them.
void recall_metrics(TuneOptions& options, const SearchHints& hints);

/// Gives the plan, which has its default, the goal with its metrics and the timers that they need.
/// Throws InputError for all that is wrong with them and shows without a device.
void plan_goal(TuningPlan& plan, const TuneOptions& options, const ProblemDescription& description);

/// The measured quantities that the plan's own metrics read, and stored ones that its goal uses.
[[nodiscard]] std::set<std::string> read_by_metrics(const TuningPlan& plan);

}  // namespace portune::orchestrator
