// A launch takes overhead + time * growth^power, where growth compares its work with that of a
// measured launch. The three unknowns start from the device's pace, and the measurements move them.
#include "analysis/prediction/size_scaling.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/prediction/traits.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/results/imported.hpp"

namespace portune::analysis {
namespace {

// All of these are deviations of logarithms.
/// Between two measurements of the same thing.
constexpr double repeat_deviation = 0.02;
/// What caches and idle units add to it, for each factor of e between two sizes.
constexpr double drift_deviation = 0.09;
constexpr double probed_launch_doubt = 0.5;
constexpr double guessed_launch_doubt = 1.5;
/// Of a workload's rate around the device's usual one, and where there is none.
constexpr double usual_rate_doubt = 1.2;
constexpr double unknown_rate_doubt = 3;
/// Of the power, around 1. Sizes alone may hide a square or a cube.
constexpr double work_power_doubt = 0.05;
constexpr double size_power_doubt = 0.5;

bool is_same_size(const Extent& left, const Extent& right) {
  const bool both_declare = left.work && right.work;
  const bool sizes_differ =
      left.sizes != right.sizes && (!both_declare || (!left.sizes.empty() && !right.sizes.empty()));
  return !sizes_differ && (!both_declare || left.work == right.work);
}

/// Predicts a counter at the new size from the nearest measured size and, if there is one, the
/// next.
class CounterScaler {
 public:
  CounterScaler(std::span<const Observation* const> by_nearness, const Extent& extent,
                const Pace& pace)
      : m_pace(pace),
        m_repeats(repeats_between(by_nearness.front()->extent.sizes, extent.sizes)),
        m_growth(pace.growth(by_nearness.front()->extent, extent) / m_repeats) {
    for (const Observation* other : by_nearness.subspan(1)) {
      m_other_repeats = repeats_between(by_nearness.front()->extent.sizes, other->extent.sizes);
      m_other_growth = pace.growth(by_nearness.front()->extent, other->extent) / m_other_repeats;
      if (std::abs(std::log(m_other_growth)) > least_log_gap) {
        m_other = other;
        break;
      }
    }
  }

  [[nodiscard]] double scaled(const Counter& counter) const {
    const bool grows = m_pace.grows(counter);
    const bool is_per_launch =
        counter.name == counted::launches || counter.name.starts_with("span_");
    double power = grows && !is_per_launch ? 1 : 0;
    const double other =
        m_other == nullptr ? 0 : value_of(m_other->counters, counter.name).value_or(0);
    if (grows && other > 0 && counter.value > 0 && (is_per_launch || !is_total(counter))) {
      power = std::log(other / m_other_repeats / counter.value) / std::log(m_other_growth);
      power = std::clamp(power, 0.0, is_per_launch ? 1.0 : 3.0);
    }
    return counter.value * (grows ? m_repeats : 1) * std::pow(m_growth, power);
  }

 private:
  /// Two sizes that are closer than this say little of how a counter grows.
  static constexpr double least_log_gap = 0.3;

  const Pace& m_pace;
  double m_repeats;
  double m_growth;
  const Observation* m_other = nullptr;
  double m_other_repeats = 1;
  double m_other_growth = 1;
};

/// The logarithms of the overhead and of the time, and the power.
using Law = Eigen::Vector3d;

struct LawValue {
  double log_ms = 0;
  Law gradient;
};

LawValue law_at(const Law& law, double log_growth) {
  const double log_work = law[1] + law[2] * log_growth;
  const double work_share = 1 / (1 + std::exp(law[0] - log_work));
  return {std::max(law[0], log_work) + std::log1p(std::exp(-std::abs(law[0] - log_work))),
          {1 - work_share, work_share, work_share * log_growth}};
}

struct LaunchTime {
  double log_growth = 0;
  double log_ms = 0;
};

/// The most probable law, by Gauss and Newton's steps, and its covariance.
std::pair<Law, Eigen::Matrix3d> fit_law(const Law& prior, const Law& doubts,
                                        std::span<const LaunchTime> launches) {
  constexpr int steps = 40;
  const Law precisions = doubts.cwiseAbs2().cwiseInverse();
  Law law = prior;
  Eigen::Matrix3d curvature;
  for (int step = 0; step < steps; ++step) {
    curvature = precisions.asDiagonal();
    Law pull = precisions.cwiseProduct(prior - law);
    for (const LaunchTime& launch : launches) {
      const LawValue value = law_at(law, launch.log_growth);
      const double deviation =
          std::hypot(repeat_deviation, drift_deviation / 2 * launch.log_growth);
      const double weight = 1 / (deviation * deviation);
      curvature += weight * value.gradient * value.gradient.transpose();
      pull += weight * (launch.log_ms - value.log_ms) * value.gradient;
    }
    const Law change = curvature.inverse() * pull;
    law += change / std::max(2.0, change.cwiseAbs().maxCoeff());
  }
  return {law, curvature.inverse()};
}

Forecast scaled_time(std::span<const Observation* const> by_nearness, const Observation& wanted,
                     const Pace& pace) {
  const Observation& nearest = *by_nearness.front();
  const auto log_growth = [&](const Observation& other) {
    return std::log(pace.growth(nearest.extent, other.extent) * launches_of(nearest) /
                    launches_of(other));
  };
  std::vector<LaunchTime> launches;
  for (const Observation* other : by_nearness) {
    launches.push_back({log_growth(*other), std::log(other->time_ms / launches_of(*other))});
  }
  const std::optional<double> usual_ms = pace.usual_ms(nearest.extent);
  const double shortest = std::ranges::min(launches, {}, &LaunchTime::log_ms).log_ms;
  const Law prior = {std::min(std::log(pace.launch_ms()), shortest - 0.2),
                     std::log(usual_ms.value_or(nearest.time_ms) / launches_of(nearest)), 1};
  Law doubts = {pace.knows_launch() ? probed_launch_doubt : guessed_launch_doubt,
                usual_ms ? usual_rate_doubt : unknown_rate_doubt,
                nearest.extent.work && wanted.extent.work ? work_power_doubt : size_power_doubt};
  // Time cannot grow more slowly than the data for long. Overhead only makes it seem to.
  if (wanted.extent.buffer_bytes > 0 && fit_law(prior, doubts, launches).first[2] < 0.95) {
    doubts = {guessed_launch_doubt, doubts[1], work_power_doubt};
  }
  const auto [law, covariance] = fit_law(prior, doubts, launches);

  const LawValue value = law_at(law, log_growth(wanted));
  const double deviation = std::hypot(std::sqrt(value.gradient.dot(covariance * value.gradient)),
                                      drift_deviation * log_growth(wanted), repeat_deviation);
  Forecast forecast = Forecast::around(launches_of(wanted) * std::exp(value.log_ms), deviation,
                                       Forecast::Basis::scaled);
  forecast.overhead_ms = launches_of(wanted) * std::exp(law[0]);
  return forecast;
}

}  // namespace

double repeats_between(const std::map<std::string, std::int64_t>& from,
                       const std::map<std::string, std::int64_t>& to) {
  double count = 1;
  for (const char* name : {"steps", "rounds", "iterations", "frames"}) {
    if (from.contains(name) && to.contains(name)) {
      count *= static_cast<double>(std::max<std::int64_t>(to.at(name), 1)) /
               static_cast<double>(std::max<std::int64_t>(from.at(name), 1));
    }
  }
  return count;
}

Resized resized(std::span<const Observation> measured, const Extent& extent, const Pace& pace) {
  std::vector<const Observation*> by_nearness;
  for (const Observation& observation : measured) {
    by_nearness.insert(by_nearness.begin(), &observation);
  }
  std::ranges::stable_sort(by_nearness, {}, [&](const Observation* observation) {
    return is_same_size(observation->extent, extent)
               ? -1
               : std::abs(std::log(pace.growth(observation->extent, extent)));
  });
  const Observation& nearest = *by_nearness.front();
  Resized result{.observation = nearest};
  if (is_same_size(nearest.extent, extent)) {
    result.forecast =
        Forecast::around(nearest.time_ms, repeat_deviation, Forecast::Basis::measured);
    result.forecast.overhead_ms =
        std::min(nearest.time_ms, scaled_time(by_nearness, nearest, pace).overhead_ms);
    return result;
  }
  result.growth = pace.growth(nearest.extent, extent);
  result.observation.extent = extent;
  const CounterScaler scaler(by_nearness, extent, pace);
  for (Counter& counter : result.observation.counters) {
    const auto size = extent.sizes.find(counter.name);
    counter.value = is_imported(nearest.device) && size != extent.sizes.end()
                        ? static_cast<double>(size->second)
                        : scaler.scaled(counter);
  }
  result.forecast = scaled_time(by_nearness, result.observation, pace);
  result.observation.time_ms = result.forecast.time_ms;
  return result;
}

}  // namespace portune::analysis
