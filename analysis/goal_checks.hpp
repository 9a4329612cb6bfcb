// Whether a goal can be judged by what is, or will be, measured. Each throws InputError if not.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/goal.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

/// As Goal::require_metrics, with other advice for a name that is one of `parameters`.
void require_measurable(const Goal& goal, std::span<const std::string> known,
                        std::span<const std::string> parameters, std::string_view holder);
/// Likewise, of the results in the file `path`.
void require_measurable(const Goal& goal, const Run& run, std::string_view path);

/// Without a metric that its stored goal depends on, a run would have no winner.
void require_metrics_of_stored_goals(const Run& run, std::string_view path);

}  // namespace portune::analysis
