#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/results/run.hpp"

namespace portune::store {

struct Merged {
  Run run;
  /// For each of the runs, how many of its results none before it had.
  std::vector<std::size_t> new_results;
  /// Likewise for its device-independent counts.
  std::vector<std::size_t> new_counts;
  /// And for its split jobs.
  std::vector<std::size_t> new_splits;
};

/// Every session of the runs, once, in the order in which they started; foreign ones come first.
/// Of two copies of a session the one that got further stands. Final rounds are numbered anew, and
/// a foreign problem whose name another problem has gets a number. Probes and counts are in the
/// order of the runs, split jobs in that in which they started, and metrics in that of
/// their sessions.
[[nodiscard]] Merged merge(std::span<const Run* const> runs);

}  // namespace portune::store
