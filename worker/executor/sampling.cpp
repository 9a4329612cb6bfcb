#include "worker/executor/sampling.hpp"

#include <algorithm>
#include <limits>

#include "core/support/statistics.hpp"

namespace portune::worker {
namespace {

/// Noise only adds time, so a configuration whose best run is this far behind cannot win.
constexpr double losing_ratio = 1.2;
/// Samples within this time cost nothing beside a compile, so even losers get a few.
constexpr Seconds negligible = Milliseconds(10);
/// From here on they do count, beside a compile from the cache.
constexpr Seconds noticeable = Milliseconds(50);
/// Enough for the median to shrug off two outliers.
constexpr std::size_t few_samples = 5;
constexpr double wanted_precision = 0.01;
/// Short kernels may never reach that precision.
constexpr std::size_t most_samples = 32;
/// Long kernels stop with the least that has a median.
constexpr Seconds long_enough{0.5};
constexpr std::size_t fewest_samples = 3;

/// The fewest that give a 95% interval for a median.
constexpr std::size_t fewest_laps = 6;
constexpr std::size_t most_laps = 61;
/// Closer than `losing_ratio`, since finalists are timed under the same conditions.
constexpr double outrun_ratio = 1.05;

bool is_precise(std::span<const double> samples) {
  const Interval interval = median_interval(samples);
  return (interval.high - interval.low) / 2 <= wanted_precision * median(samples);
}

}  // namespace

bool has_enough_samples(const SamplingState& state) {
  const std::size_t count = state.samples_ms.size();
  if (count == 0) {
    return false;
  }
  const double fastest = std::min(state.warm_up_ms, std::ranges::min(state.samples_ms));
  if (fastest > losing_ratio * state.incumbent_ms) {
    return count >= few_samples || state.spent >= negligible;
  }
  // Among many near ties, only those that could take the lead are worth more time.
  if (count >= few_samples && state.spent >= noticeable &&
      median_interval(state.samples_ms).low > state.incumbent_ms) {
    return true;
  }
  return count >= most_samples || (count >= fewest_samples && state.spent >= long_enough) ||
         (count >= few_samples && is_precise(state.samples_ms));
}

bool has_enough_laps(std::size_t laps, bool out_of_time) {
  return laps >= most_laps || (laps >= fewest_laps && out_of_time);
}

bool is_outrun(std::span<const double> samples_ms, double leader_ms) {
  return samples_ms.size() >= fewest_samples &&
         std::ranges::min(samples_ms) > outrun_ratio * leader_ms;
}

void run_race(const MeasuringSettings& settings, std::size_t count,
              const std::function<std::span<const double>(std::size_t)>& samples_ms,
              const std::function<void(std::size_t)>& run_lap) {
  const Stopwatch race;
  const auto out_of_time = [&] { return race.elapsed() >= settings.race_time; };
  for (std::size_t lap = 0; !has_enough_laps(lap, out_of_time()); ++lap) {
    double leader_ms = std::numeric_limits<double>::infinity();
    for (std::size_t finalist = 0; lap > 0 && finalist < count; ++finalist) {
      leader_ms = std::min(leader_ms, median(samples_ms(finalist)));
    }
    for (std::size_t place = 0; place < count; ++place) {
      // Alternate the direction, so that none always follows the same neighbour.
      const std::size_t finalist = lap % 2 == 0 ? place : count - 1 - place;
      if (!settings.fastest_wins || !out_of_time() || !is_outrun(samples_ms(finalist), leader_ms)) {
        run_lap(finalist);
      }
    }
  }
}

}  // namespace portune::worker
