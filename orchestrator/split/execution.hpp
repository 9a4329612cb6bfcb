// Carries out a planned split, and records how it went.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "orchestrator/split/split_plan.hpp"
#include "orchestrator/split/steering.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {

struct ExecutionOptions {
  /// In place of the plan's.
  std::optional<Split> split;
  bool resident = false;
  bool rebalance = true;
  /// Whether rebalancing may neither call in a device nor leave one out.
  bool keeps_parts = false;
};

struct Execution {
  /// The split that it started with, and what that was to take.
  Split first_split;
  balance::Estimate predicted;
  bool overlapped = false;
  RunReport report;
  std::vector<Shift> shifts;
  std::vector<Tryout> tryouts;
  /// Seconds since 1970, UTC.
  double started = 0;
};

/// The plan's job must be open, and is left ready to be verified.
[[nodiscard]] Execution execute(const SplitPlan& plan, const ExecutionOptions& options);

/// Adds the job, and any of its problem and devices that the run lacks.
void record_split(store::RunWriter& writer, const SplitPlan& plan, const Execution& execution,
                  const std::string& version, const std::vector<std::string>& command);

}  // namespace portune::orchestrator
