#include "analysis/slowdown.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include "analysis/numbers.hpp"

namespace portune::analysis {
namespace {

/// One heat in this many is set aside at each end, so that a disturbed one decides nothing.
constexpr std::size_t trimming = 5;
/// The fastest samples are those of the first twentieth.
constexpr std::size_t fast_share = 20;
/// Of the logarithm. A coarse clock can give equal medians, which must not pass for certainty.
constexpr double least_variance = 1e-6;

/// A night's time, as a logarithm.
struct Level {
  double centre = 0;
  double variance = 0;
  double degrees_of_freedom = 0;
};

Level level_of(const Heats& heats) {
  std::vector<double> logs;
  for (const std::span<const double> samples : heats) {
    logs.push_back(std::log(median(samples)));
  }
  std::ranges::sort(logs);
  const std::size_t cut = logs.size() / trimming;
  const std::span<const double> kept = std::span(logs).subspan(cut, logs.size() - 2 * cut);
  for (double& value : logs) {
    value = std::clamp(value, kept.front(), kept.back());
  }
  const double winsorised_mean = arithmetic_mean(logs);
  double squares = 0;
  for (const double value : logs) {
    squares += (value - winsorised_mean) * (value - winsorised_mean);
  }
  const auto count = static_cast<double>(kept.size());
  const double freedom = std::max(count - 1, 1.0);
  const double of_centre = squares / (count * freedom);
  const double of_one_heat = of_centre * static_cast<double>(logs.size());
  return {arithmetic_mean(kept), std::max(of_centre + of_one_heat, least_variance), freedom};
}

double fast_time(const Heats& heats) {
  std::vector<double> all;
  for (const std::span<const double> samples : heats) {
    all.insert(all.end(), samples.begin(), samples.end());
  }
  std::ranges::sort(all);
  return all[all.size() / fast_share];
}

/// Half the width of the 95% interval for their difference, with Welch's degrees of freedom.
double margin_between(const Level& one, const Level& other) {
  const double variance = one.variance + other.variance;
  const double freedom = variance * variance /
                         (one.variance * one.variance / one.degrees_of_freedom +
                          other.variance * other.variance / other.degrees_of_freedom);
  return quantile(boost::math::students_t(freedom), 0.975) * std::sqrt(variance);
}

}  // namespace

Slowdown slowdown(const Heats& later, const Heats& earlier) {
  const Level now = level_of(later);
  const Level before = level_of(earlier);
  const double ratio = std::exp(now.centre - before.centre);
  if (std::min(later.size(), earlier.size()) < fewest_heats) {
    return {ratio};
  }
  const double factor = std::exp(margin_between(now, before));
  const double fast_ratio = fast_time(later) / fast_time(earlier);
  return {ratio,
          Interval{std::min(ratio / factor, fast_ratio), std::max(ratio * factor, fast_ratio)}};
}

}  // namespace portune::analysis
