// The root's part of `portune tune`.
#pragma once

#include <memory>

#include "orchestrator/tuning/options.hpp"
#include "orchestrator/tuning/session.hpp"

namespace portune::orchestrator {

struct TuneOutcome : SessionOutcome {
  /// Holds the whole run, all of it saved.
  std::unique_ptr<store::RunWriter> writer;
};

/// Returns when the work is done, the time is up, no device is left or a stop signal has come.
/// `since_start` has been running since the program began, and the time limit goes by it. The
/// plan's default may give way to that of an earlier session.
[[nodiscard]] TuneOutcome tune(const TuneOptions& options, TuningPlan& plan, Cluster& cluster,
                               Observer& observer, const Stopwatch& since_start);

}  // namespace portune::orchestrator
