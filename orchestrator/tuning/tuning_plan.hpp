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
  Space allowed;
  /// What is left of that after `--set`.
  Space space;
  /// The configurations that agree with the declared defaults.
  Space possible_defaults;
  SearchPlan search;
  std::optional<Seconds> time_limit;
  worker::Briefing briefing;
  /// The metrics that the file or the flags define, as against those that are only stored.
  std::vector<std::string> given_metrics;
  /// The counters that the problem's own runs give, on any device.
  std::vector<std::string> own_counters;
  /// The outputs that have no reference.
  std::vector<std::string> unreferenced;
  bool compares_outputs = true;
  /// Whether `--set` leaves one configuration, which is then run whatever is stored.
  bool alone = false;
  std::vector<std::string> notes;
};

/// Throws InputError if there is nothing to tune.
[[nodiscard]] TuningPlan plan_tuning(const TuneOptions& options, ProblemBundle bundle,
                                     const ProblemDescription& description);

/// Makes this the default configuration, and the source of any missing reference.
void choose_default(TuningPlan& plan, const Values& configuration);

/// What outputs are compared with, as a phrase.
[[nodiscard]] std::string verified_against(const TuningPlan& plan);

}  // namespace portune::orchestrator
