#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "orchestrator/tuning/counting.hpp"

namespace portune::cli {

/// Prints what `tune --count-only` has done.
[[nodiscard]] Exit summarise(const orchestrator::CountingOutcome& outcome,
                             const std::filesystem::path& output, bool json);

}  // namespace portune::cli
