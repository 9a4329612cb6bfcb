#pragma once

#include <string>

#include "core/run.hpp"

namespace portune::analysis {

/// A few lines, each with its newline, on what the failed configurations share: their usual
/// status, their commonest reasons, and any parameter value that exactly accounts for a reason.
/// Empty if none failed.
[[nodiscard]] std::string common_failure(const Run& run, ProblemId problem, ClassId device_class);

}  // namespace portune::analysis
