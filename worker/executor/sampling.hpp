// When to stop timing. The rules see only numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "core/support/time.hpp"
#include "worker/settings.hpp"

namespace portune::worker {

/// Raise this when a change to sampling or verifying makes earlier results incomparable.
inline constexpr int method_version = 1;

struct SamplingState {
  double warm_up_ms = 0;
  std::span<const double> samples_ms;
  /// Wall time since the warm-up.
  Seconds spent{};
  /// The best time on this class of device so far; infinite if there is none.
  double incumbent_ms = 0;
};

/// For the search, which only has to rank well enough that the winner is among the finalists.
[[nodiscard]] bool has_enough_samples(const SamplingState& state);

/// For finalists, each of which is timed once in a lap.
[[nodiscard]] bool has_enough_laps(std::size_t laps, bool out_of_time);
/// Whether a finalist can sit out the remaining laps of a race that has run over its time.
[[nodiscard]] bool is_outrun(std::span<const double> samples_ms, double leader_ms);

/// Has `count` finalists take turns until the race is over. Both functions take a finalist's
/// position; `samples_ms` gives the times that decide the race.
void run_race(const MeasuringSettings& settings, std::size_t count,
              const std::function<std::span<const double>(std::size_t)>& samples_ms,
              const std::function<void(std::size_t)>& run_lap);

}  // namespace portune::worker
