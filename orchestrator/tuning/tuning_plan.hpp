#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/space/space.hpp"
#include "orchestrator/scheduler/search.hpp"
#include "orchestrator/tuning/options.hpp"

namespace portune::orchestrator {

/// All that the options and the problem decide, before any device is known.
struct TuningPlan {
  ProblemRecord problem;
  /// After `--set`.
  Space space;
  SearchPlan search;
  std::optional<Seconds> time_limit;
  worker::Briefing briefing;
  /// What outputs are compared with, as a phrase.
  std::string verified_against;
  /// Whether `--set` leaves one configuration, which is then run whatever is stored.
  bool alone = false;
  std::vector<std::string> notes;
};

/// Throws InputError if there is nothing to tune.
[[nodiscard]] TuningPlan plan_tuning(const TuneOptions& options, ProblemBundle bundle,
                                     const ProblemDescription& description);

}  // namespace portune::orchestrator
