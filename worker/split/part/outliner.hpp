#pragma once

#include "worker/split/outline.hpp"

namespace portune::worker::splitting {

/// Runs the workload's code, so only child processes call it.
[[nodiscard]] Outline outline_of(const Workload& workload, const Declaration& declaration,
                                 const Values& configuration);

}  // namespace portune::worker::splitting
