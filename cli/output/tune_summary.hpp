// What `tune` says when it ends.
#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "orchestrator/tuning/counting.hpp"
#include "orchestrator/tuning/tune.hpp"
#include "orchestrator/tuning/tune_sizes.hpp"

namespace portune::cli {

/// Prints the result on standard output, and on standard error where the time went and what is
/// left to do. Returns the exit status.
[[nodiscard]] Exit summarise(const orchestrator::TuneOutcome& outcome,
                             const orchestrator::TuningPlan& plan,
                             const std::filesystem::path& output, bool json);

/// Likewise for many sizes or variants, which `noun` calls one or the other.
[[nodiscard]] Exit summarise(const orchestrator::SizesOutcome& outcome, std::string_view noun,
                             const std::filesystem::path& output, bool json);
/// Likewise for `--count-only`.
[[nodiscard]] Exit summarise(const orchestrator::CountingOutcome& outcome,
                             const std::filesystem::path& output, bool json);

/// "compiling 7.5 s over all compilers, preparing 1.6 s, ...".
[[nodiscard]] std::string costs_text(const worker::Costs& costs);

}  // namespace portune::cli
