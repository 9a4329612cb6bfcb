#pragma once

#include <vector>

#include "portune/workload.hpp"

namespace portune {

/// The configuration's programs exactly as a compiler gets them, with the parameters defined.
[[nodiscard]] std::vector<Program> final_programs(const Workload& workload,
                                                  const Configuration& configuration);

}  // namespace portune
