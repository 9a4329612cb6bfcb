#include "analysis/lookup/compromise.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace portune::analysis::lookup {
namespace {

/// The say of the average result in each configuration's mean. It suits devices whose results have
/// a correlation of 2/3.
constexpr double prior_weight = 0.5;

/// Of the logarithms of one configuration's efficiencies.
struct Tally {
  Trial trial;
  double sum = 0;
  double weight = 0;

  void add(double efficiency, double say) {
    sum += say * std::log(efficiency);
    weight += say;
  }
};

double average_efficiency(std::span<const Vote> votes) {
  // Even where only winners are known, a second win must count for something.
  constexpr double most = 0.9;
  Tally all;
  for (const auto& [outcome, weight] : votes) {
    for (const Rated& rated : outcome->ranking) {
      all.add(rated.efficiency, weight / static_cast<double>(outcome->ranking.size()));
    }
  }
  return std::min(most, std::exp(all.sum / all.weight));
}

}  // namespace

std::vector<Trial> compromise(std::span<const Vote> votes) {
  const double average = average_efficiency(votes);
  std::vector<Tally> tallies;
  std::unordered_map<std::size_t, std::size_t> positions;
  for (const auto& [outcome, weight] : votes) {
    for (const auto& [configuration, efficiency] : outcome->ranking) {
      const auto [position, is_new] = positions.try_emplace(configuration, tallies.size());
      if (is_new) {
        tallies.emplace_back(Tally{{configuration, outcome->shape}}).add(average, prior_weight);
      }
      tallies[position->second].add(efficiency, weight);
    }
  }
  for (const auto& [outcome, weight] : votes) {
    for (const std::size_t configuration : outcome->failed) {
      if (const auto position = positions.find(configuration); position != positions.end()) {
        tallies[position->second].add(std::min(average, outcome->ranking.back().efficiency),
                                      weight);
      }
    }
  }
  std::ranges::stable_sort(tallies, std::greater(),
                           [](const Tally& tally) { return tally.sum / tally.weight; });
  std::vector<Trial> ranking(tallies.size());
  std::ranges::transform(tallies, ranking.begin(), &Tally::trial);
  return ranking;
}

}  // namespace portune::analysis::lookup
