// Which participants are worth trying on a number of nodes, where there are too many to try all.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/balance/part.hpp"

namespace portune::analysis::balance {

struct Shortlist {
  /// The devices that the best nodes need, to end soonest.
  Members needed;
  /// The best device of each of those nodes, which spares some exchanges.
  Members leaders;
  /// How many of those nodes would end as soon, since slices come in whole units.
  std::size_t enough_nodes = 0;
};

/// It ignores that parts wait for each other, and takes each to have its neighbours in `machine`.
/// `nodes` has the participants of each node, and at least `count` entries.
[[nodiscard]] Shortlist shortlist(const Job& job, const Machine& machine,
                                  const std::vector<Members>& nodes, std::size_t count);

}  // namespace portune::analysis::balance
