#include "analysis/prediction/hedging.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "analysis/prediction/climber.hpp"

namespace portune::analysis {
namespace {

constexpr int hedging_steps = 12;
/// As a share of the width of the bounds.
constexpr double first_stride = 0.04;
/// Outcomes are few, so each is spread over this share of their typical scatter.
constexpr double blur_share = 0.25;

/// Of the work that the second device gets, if the first takes that much longer.
double second_share(double log_ratio) {
  return 1 / (1 + std::exp(-std::clamp(log_ratio, -30.0, 30.0)));
}

/// The outcomes as they bear on two devices.
class Pairing {
 public:
  Pairing(std::size_t first, std::size_t second, double likeliest,
          std::span<const Outcome> outcomes)
      : m_first(first), m_second(second) {
    std::vector<double> scatter;
    for (const Outcome& outcome : outcomes) {
      const double ratio = outcome.log_times[first] - outcome.log_times[second];
      if (!std::isnan(ratio)) {
        m_draws.push_back({outcome.weight, ratio, second_share(-ratio), second_share(ratio)});
        scatter.push_back(std::abs(ratio - likeliest));
      }
    }
    m_blur = scatter.empty() ? 1 : blur_share * median(scatter) + 1e-9;
  }

  /// Adds that of the mean of (ideal time / finishing time)^5. The power makes a hopeless outcome
  /// count for nothing, so that it cannot spoil the likely ones.
  void add_gradient(std::span<const Climber> log_times, std::span<double> gradients) const {
    const double ratio = log_times[m_first].value - log_times[m_second].value;
    const double to_second = second_share(ratio);
    const double per_first = 1 / second_share(-ratio);
    const double per_second = 1 / to_second;
    const double per_blur = 1 / (2 * m_blur);
    double sum = 0;
    for (const Draw& draw : m_draws) {
      const double efficiency = std::min(draw.to_first * per_first, draw.to_second * per_second);
      const double second_is_late = std::clamp(0.5 + (ratio - draw.ratio) * per_blur, 0.0, 1.0);
      const double square = efficiency * efficiency;
      sum += draw.weight * square * square * efficiency * (to_second - second_is_late);
    }
    gradients[m_first] += sum;
    gradients[m_second] -= sum;
  }

 private:
  struct Draw {
    double weight = 0;
    double ratio = 0;
    /// The ideal shares.
    double to_first = 0;
    double to_second = 0;
  };

  std::size_t m_first;
  std::size_t m_second;
  std::vector<Draw> m_draws;
  double m_blur = 0;
};

}  // namespace

double split_slowdown(double predicted_log_ratio, double true_log_ratio) {
  return std::max(second_share(predicted_log_ratio) / second_share(true_log_ratio),
                  second_share(-predicted_log_ratio) / second_share(-true_log_ratio));
}

std::vector<double> hedged(std::span<const double> log_times, std::span<const Interval> bounds,
                           std::span<const Outcome> outcomes) {
  std::vector<Pairing> pairings;
  std::vector<Climber> climbers;
  for (std::size_t i = 0; i < log_times.size(); ++i) {
    climbers.push_back({log_times[i], (bounds[i].high - bounds[i].low) * first_stride});
    for (std::size_t j = 0; j < i; ++j) {
      pairings.emplace_back(i, j, log_times[i] - log_times[j], outcomes);
    }
  }
  for (int step = 0; step < hedging_steps; ++step) {
    std::vector<double> gradients(climbers.size());
    for (const Pairing& pairing : pairings) {
      pairing.add_gradient(climbers, gradients);
    }
    for (std::size_t i = 0; i < climbers.size(); ++i) {
      climbers[i].climb(gradients[i]);
      climbers[i].value = std::clamp(climbers[i].value, bounds[i].low, bounds[i].high);
    }
  }
  std::vector<double> chosen(climbers.size());
  std::ranges::transform(climbers, chosen.begin(), &Climber::value);
  return chosen;
}

}  // namespace portune::analysis
