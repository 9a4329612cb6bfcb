#include "orchestrator/strategies/training_set.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace portune::orchestrator {
namespace {

/// In log time. It sets failures apart even when there is only one valid result.
constexpr double failure_margin = 0.1;

/// A total order, so that every library sorts alike.
std::pair<double, PointIndex> order_of(const Trial& trial) {
  return {trial.cost.value_or(std::numeric_limits<double>::infinity()), trial.point};
}

std::vector<Trial> bounded(std::span<const Trial> results, std::size_t limit, Dice& dice) {
  if (results.size() <= limit) {
    return {results.begin(), results.end()};
  }
  std::vector<Trial> chosen(limit / 2);
  std::ranges::partial_sort_copy(results, chosen, {}, order_of, order_of);
  // One from each stretch of the history: none comes twice, and the early, random ones have a say.
  const std::size_t stretches = limit - chosen.size();
  const auto slowest_kept = order_of(chosen.back());
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t first = stretch * results.size() / stretches;
    const std::size_t end = (stretch + 1) * results.size() / stretches;
    const Trial& trial = results[first + dice.below(end - first)];
    if (order_of(trial) > slowest_kept) {
      chosen.push_back(trial);
    }
  }
  return chosen;
}

}  // namespace

TrainingSet training_set(std::span<const Trial> results, std::size_t limit, Dice& dice) {
  std::vector<Trial> chosen = bounded(results, limit, dice);
  std::ranges::sort(chosen, {}, order_of);
  TrainingSet set;
  double slowest = 0;
  for (const auto& [point, cost, stages_ms] : chosen) {
    if (cost) {
      // A coarse clock can report no time at all.
      constexpr double least_cost = 1e-9;
      slowest = std::log(*cost > 0 ? *cost : least_cost);
      ++set.valid;
    }
    set.points.push_back(point);
    set.targets.push_back(cost ? slowest : slowest + failure_margin);
  }
  return set;
}

std::vector<PointIndex> sample_in_flight(const Trials& trials, std::size_t limit, Dice& dice) {
  std::vector<PointIndex> points(trials.in_flight().begin(), trials.in_flight().end());
  dice.shuffle(points);
  points.resize(std::min(points.size(), limit));
  return points;
}

}  // namespace portune::orchestrator
