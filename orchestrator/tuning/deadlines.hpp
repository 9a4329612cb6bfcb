#pragma once

#include <algorithm>

#include "core/support/time.hpp"

namespace portune::orchestrator {

/// A session's limits, from the start of the program.
struct Deadlines {
  /// The finals begin, unless nothing at all has a result yet.
  Seconds search{};
  Seconds end{};
};

/// Leaves the last of the time from `now` until `end` for the finals.
[[nodiscard]] inline Deadlines deadlines_between(Seconds now, Seconds end) {
  return {end - std::min((end - now) / 8, Seconds(120)), end};
}

}  // namespace portune::orchestrator
