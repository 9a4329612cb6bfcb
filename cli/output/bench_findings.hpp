// What a night's verdicts mean for the user, in whichever form they are given.
#pragma once

#include <string>
#include <vector>

#include "orchestrator/nightly/night.hpp"

namespace portune::cli {

[[nodiscard]] bool is_failure(analysis::Verdict verdict);

/// Whether there is a regression, a new failure, or a workload without a valid result.
[[nodiscard]] bool has_failed(const orchestrator::NightOutcome& outcome);

/// The verdict with its evidence and what has changed, on one line.
[[nodiscard]] std::string finding_of(const analysis::Comparison& comparison);

/// The baseline's classes that took no part in the night.
[[nodiscard]] std::vector<std::string> missing_classes(const orchestrator::Review& review);

}  // namespace portune::cli
