#pragma once

#include <limits>
#include <string>
#include <tuple>

#include "core/measurement.hpp"
#include "core/support/time.hpp"

namespace portune::worker {

/// How every configuration of a session is measured.
struct MeasuringSettings {
  /// For one launch.
  Seconds launch_timeout{30};
  /// For one build, and for any call into the driver that runs none of the user's code.
  Seconds compile_timeout{300};
  /// After this long, a race ends as soon as it has the fewest laps that will do.
  Seconds race_time{1};
  /// Whether the device's caches are emptied before each timed run.
  bool cold_cache = false;
  /// Whether final sources and build logs are sent back with the results.
  bool keep_builds = false;
  /// Whether instruments watch further runs of each configuration, after the timed ones.
  bool counters = false;
  /// The time that the goal goes by. Kernels are timed as precisely whichever it is.
  Timer timer = Timer::kernels;
  /// Whether the least of that time is sure to win.
  bool fastest_wins = true;
  /// Whether further runs are timed with their copies, as Timer::end_to_end needs.
  bool end_to_end = false;
  /// The Unix socket of a program that must accept each run's outputs too. Empty for none.
  std::string referee;

  static auto fields(auto& self) {
    return std::tie(self.launch_timeout, self.compile_timeout, self.race_time, self.cold_cache,
                    self.keep_builds, self.counters, self.timer, self.fastest_wins, self.end_to_end,
                    self.referee);
  }
};

/// The best times on a class of devices. Clearly beyond them, a configuration needs few samples.
struct TimesToBeat {
  double kernels_ms = std::numeric_limits<double>::infinity();
  /// By MeasuringSettings::timer, if that is one of the host's.
  double host_ms = std::numeric_limits<double>::infinity();

  static auto fields(auto& self) { return std::tie(self.kernels_ms, self.host_ms); }
};

}  // namespace portune::worker
