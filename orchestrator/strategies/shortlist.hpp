#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "orchestrator/strategies/lattice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

struct ScoredPoint {
  double score = 0;
  PointIndex point = 0;

  auto operator<=>(const ScoredPoint&) const = default;
};

/// A model's opinion of each of some points. Lower is better.
using Scorer = std::function<std::vector<double>(std::span<const PointIndex>)>;

/// Where good points are likely to be.
struct Leads {
  /// Their neighbours are scored.
  std::span<const PointIndex> starts;
  /// They are scored themselves.
  std::vector<PointIndex> points;
};

/// Untaken points with their scores, best first. It scores the whole space if that has at most
/// `effort` points. Otherwise it scores about so many: a random sample, the leads,
/// and then, again and again, the neighbours of the best so far. In a space that is nearly used up
/// it may find none.
[[nodiscard]] std::vector<ScoredPoint> shortlist(const Lattice& lattice, const Trials& trials,
                                                 const Leads& leads, const Scorer& scorer,
                                                 std::size_t effort, Dice& dice);

}  // namespace portune::orchestrator
