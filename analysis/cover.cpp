#include "analysis/cover.hpp"

#include <algorithm>
#include <numeric>

namespace portune::analysis {

std::vector<std::size_t> cover(std::span<const std::vector<Coverage>> options,
                               std::span<const double> weights, std::size_t count,
                               double least_gain) {
  const double total_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> reached(weights.size());
  const auto gain_of = [&](std::size_t option) {
    double gain = 0;
    for (const auto& [case_number, merit] : options[option]) {
      gain += weights[case_number] * std::max(0.0, merit - reached[case_number]);
    }
    return gain;
  };

  std::vector<std::size_t> left(options.size());
  std::iota(left.begin(), left.end(), 0);
  std::erase_if(left, [&](std::size_t option) { return options[option].empty(); });
  std::vector<std::size_t> chosen;
  std::vector<double> gains;
  for (bool is_afresh = true; chosen.size() < count && !left.empty();) {
    gains.resize(left.size());
    std::ranges::transform(left, gains.begin(), gain_of);
    const auto best = std::ranges::max_element(gains) - gains.begin();
    is_afresh = !is_afresh && *(gains.begin() + best) <= least_gain * total_weight;
    if (is_afresh) {
      std::ranges::fill(reached, 0);
      continue;
    }
    chosen.push_back(*(left.begin() + best));
    left.erase(left.begin() + best);
    for (const auto& [case_number, merit] : options[chosen.back()]) {
      reached[case_number] = std::max(reached[case_number], merit);
    }
  }
  return chosen;
}

}  // namespace portune::analysis
