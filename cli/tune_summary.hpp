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

}  // namespace portune::cli
