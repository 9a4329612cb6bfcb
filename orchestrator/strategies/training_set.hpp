// What a search's models learn from. It is bounded, so that a fit costs no more late than early.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/support/dice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

struct TrainingSet {
  /// Fastest first, and failures last.
  std::vector<PointIndex> points;
  /// Log times. A failure counts as a little slower than the slowest point.
  std::vector<double> targets;
  /// How many of the points did not fail.
  std::size_t valid = 0;
};

/// All the results, or if there are more than `limit`, the fastest and a random share of the rest.
/// `limit` is at least 2.
[[nodiscard]] TrainingSet training_set(std::span<const Trial> results, std::size_t limit,
                                       Dice& dice);

/// The points in flight, or if there are more than `limit`, a random share of them.
[[nodiscard]] std::vector<PointIndex> sample_in_flight(const Trials& trials, std::size_t limit,
                                                       Dice& dice);

}  // namespace portune::orchestrator
