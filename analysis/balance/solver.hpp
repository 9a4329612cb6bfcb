// Which devices should share a job, and how. The same input always gives the same answer.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/balance/estimate.hpp"
#include "analysis/balance/omission.hpp"

namespace portune::analysis::balance {

struct Solution {
  Shares shares;
  Estimate estimate;
  /// One for each participant.
  std::vector<Omission> omissions;
  /// How many have a share.
  std::size_t nodes = 0;
  /// The least time with exactly one node, with two, and so on. `unmeasured` if the job cannot be
  /// split over that many, or if the search passed that count over, as it may above 32.
  std::vector<double> time_by_nodes_ms;
};

/// The fastest split, on exactly `nodes` nodes if that is given. A further device or node must gain
/// a little to be taken: 0.7% for a second node, and less for later ones. Throws InputError if the
/// job fits nowhere.
[[nodiscard]] Solution best_split(const Job& job, const Machine& machine,
                                  std::optional<std::size_t> nodes = {});

}  // namespace portune::analysis::balance
