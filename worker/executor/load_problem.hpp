#pragma once

#include "core/problem.hpp"

namespace portune::worker {

/// Runs a plug-in's code, so only child processes call it. `bundle` must outlive the result.
[[nodiscard]] Problem load_problem(const ProblemBundle& bundle);

}  // namespace portune::worker
