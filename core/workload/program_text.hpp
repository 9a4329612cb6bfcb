#pragma once

#include <vector>

#include "portune/workload.hpp"

namespace portune {

/// The program as a compiler gets it, with the parameters defined if it asks for that.
[[nodiscard]] Program with_definitions(Program program, const Configuration& configuration);

/// The configuration's programs exactly as a compiler gets them, with the parameters defined.
[[nodiscard]] std::vector<Program> final_programs(const Workload& workload,
                                                  const Configuration& configuration);

}  // namespace portune
