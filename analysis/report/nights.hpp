// Which runs repeat each other, and so are different nights, and which complete each other.
#pragma once

#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis::report {

/// When the run's latest session started, in seconds since 1970; 0 if all of it was imported.
[[nodiscard]] double date_of(const Run& run);

/// The runs of each night, oldest night first. A run begins a night if it measures a problem again
/// on hardware that has done so that night. Runs without a date join the last night.
[[nodiscard]] std::vector<std::vector<Run>> group_by_night(std::vector<Run> runs);

}  // namespace portune::analysis::report
