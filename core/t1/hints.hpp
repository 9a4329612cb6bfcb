// The keys `Search`, `Budget`, `Metrics`, `Objective` and `Limits`.
#pragma once

#include "core/problem.hpp"
#include "core/t1/node.hpp"

namespace portune::t1 {

[[nodiscard]] SearchHints read_hints(const Node& root, Notes& notes);

}  // namespace portune::t1
