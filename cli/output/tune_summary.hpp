// What `tune` says when it ends.
#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "orchestrator/tuning/tune.hpp"

namespace portune::cli {

/// Prints the result on standard output, and on standard error where the time went and what is
/// left to do. Returns the exit status.
[[nodiscard]] Exit summarise(const orchestrator::TuneOutcome& outcome,
                             const orchestrator::TuningPlan& plan,
                             const std::filesystem::path& output, bool json);

/// Says of each class that has run out of devices why its work is unfinished. Returns the status
/// that this calls for.
[[nodiscard]] Exit report_lost_classes(const orchestrator::SessionOutcome& outcome);

/// If a signal or the time limit has ended the work, says so and returns true.
bool report_interruption(bool out_of_time, const std::filesystem::path& output);

}  // namespace portune::cli
