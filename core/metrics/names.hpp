// The measured quantities that have a part of their own. Any counter can stand where they can.
#pragma once

#include <array>
#include <string_view>

#include "core/measurement.hpp"

namespace portune::metric {

inline constexpr const char* time = "time_ms";
inline constexpr const char* wall = "wall_ms";
inline constexpr const char* end_to_end = "end_to_end_ms";
inline constexpr const char* energy = "energy_j";
inline constexpr const char* power = "power_w";

/// The times that are members of a Measurement, and no counters.
inline constexpr std::array member_times = {time, wall, "transfer_ms", "compile_ms",
                                            "benchmark_ms"};

struct TimerNames {
  const char* median;
  /// The counters that hold the ends of its interval, since only the kernels' samples are kept.
  const char* low;
  const char* high;
};

[[nodiscard]] constexpr TimerNames of(Timer timer) {
  if (timer == Timer::end_to_end) {
    return {end_to_end, "end_to_end_low_ms", "end_to_end_high_ms"};
  }
  return timer == Timer::wall ? TimerNames{wall, "wall_low_ms", "wall_high_ms"}
                              : TimerNames{time, "", ""};
}

/// Before an objective's name.
inline constexpr std::string_view maximise = "max:";
inline constexpr std::string_view minimise = "min:";

}  // namespace portune::metric
