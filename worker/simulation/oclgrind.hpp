// Finds Oclgrind, and says how to start it.
#pragma once

#include <string>
#include <vector>

namespace portune::worker {

/// Why this host cannot simulate; empty if it can.
[[nodiscard]] std::string obstacle_to_simulation();

/// The words before a child's command line that put it under Oclgrind. There must be no obstacle.
[[nodiscard]] std::vector<std::string> oclgrind_wrapper();

}  // namespace portune::worker
