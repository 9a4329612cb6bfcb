#include "analysis/prediction/ratio_curve.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

/// A step takes this many ratios, and must leave at most this share of a level's error.
constexpr std::size_t least_ratios = 12;
constexpr double most_error_share = 0.5;
constexpr int middles = 8;
constexpr int line_reweightings = 12;

double overhead_share(double time_ms, double middle_ms) {
  return middle_ms / (middle_ms + time_ms);
}

}  // namespace

RatioCurve::RatioCurve(std::span<const double> times_ms, std::span<const double> log_ratios)
    : m_line{.intercept = median(log_ratios)} {
  if (log_ratios.size() < least_ratios) {
    return;
  }
  double error_to_beat = 0;
  for (const double ratio : log_ratios) {
    error_to_beat += most_error_share * std::abs(ratio - m_line.intercept);
  }
  const double shortest_ms = std::ranges::min(times_ms);
  const double median_ms = median(times_ms);
  for (int i = 0; i < middles; ++i) {
    const double middle_ms = shortest_ms * std::pow(median_ms / shortest_ms, i / (middles - 1.0));
    std::vector<double> shares(times_ms.size());
    std::ranges::transform(times_ms, shares.begin(),
                           [&](double ms) { return overhead_share(ms, middle_ms); });
    std::vector<double> weights(shares.size(), 1);
    Line line;
    double error = 0;
    for (int round = 0; round < line_reweightings; ++round) {
      line = fit_line(shares, log_ratios, weights);
      error = 0;
      for (std::size_t row = 0; row < shares.size(); ++row) {
        const double miss = std::abs(log_ratios[row] - line.at(shares[row]));
        weights[row] = 1 / std::max(miss, 0.05);
        error += miss;
      }
    }
    if (error < error_to_beat) {
      error_to_beat = error;
      m_middle_ms = middle_ms;
      m_line = line;
    }
  }
}

double RatioCurve::at(double time_ms) const {
  return m_line.at(overhead_share(time_ms, m_middle_ms));
}

}  // namespace portune::analysis
