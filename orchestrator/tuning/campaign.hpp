// What comes before and after the sessions of one start of the program.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "orchestrator/cluster/fleet.hpp"
#include "orchestrator/tuning/observer.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {

/// What they share.
struct Campaign {
  Cluster& cluster;
  Fleet& fleet;
  store::RunWriter& writer;
  Observer& observer;
  /// Deadlines go by it.
  const Stopwatch& since_start;
  std::vector<std::string> command_line;
  /// Each problem's name with the notes about it that are given only once.
  std::set<std::pair<std::string, std::string>> noted;
};

/// The part of `reconcile` that concerns the default.
void settle_default(TuningPlan& plan, const Campaign& campaign);

/// Settles what the run's earlier sessions mean for the plan, and says so. Its default may give way
/// to theirs, and their stale results become priors.
void reconcile(TuningPlan& plan, const Campaign& campaign);

/// Writes the HDF5 file, once the workers are dismissed.
void conclude(const Campaign& campaign, bool work_is_done);

}  // namespace portune::orchestrator
