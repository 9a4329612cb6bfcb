#pragma once

#include "orchestrator/tuning/options.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

/// For a problem that is a program: throws InputError if anything is asked that takes a kernel.
void refuse_kernel_options(const TuneOptions& options, const TuningPlan& plan);

}  // namespace portune::orchestrator
