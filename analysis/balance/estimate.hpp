// The time of any given split. docs/splitting.md gives the equations.
#pragma once

#include <vector>

#include "analysis/balance/job.hpp"

namespace portune::analysis::balance {

/// Where one part's time goes over the whole job. It waits for others during the rest.
struct PartEstimate {
  double compute_ms = 0;
  double launch_ms = 0;
  /// From the host at the start, and back at the end.
  double transfer_ms = 0;
  /// On halos and reductions, less what computing hides.
  double exchange_ms = 0;

  [[nodiscard]] double busy_ms() const {
    return compute_ms + launch_ms + transfer_ms + exchange_ms;
  }
};

struct Estimate {
  /// At least any part's busy time, and more if they are slow at different moments.
  double time_ms = 0;
  /// One for each participant.
  std::vector<PartEstimate> parts;
};

/// `shares` must add up to the extent. They need not respect memory, granularity or the halo.
[[nodiscard]] Estimate estimate(const Job& job, const Machine& machine, const Shares& shares);

}  // namespace portune::analysis::balance
