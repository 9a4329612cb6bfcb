// Gathers device-independent counters for configurations that have been tuned.
#pragma once

#include "orchestrator/tuning/session.hpp"

namespace portune::orchestrator {

/// The latest counts of each of the problem's configurations that has any.
[[nodiscard]] std::map<Values, std::vector<Counter>> stored_counts(const Run& run,
                                                                   ProblemId problem);

/// How much of the plan's time limit, which it must have, is not kept for counting.
[[nodiscard]] Seconds search_time(const TuningPlan& plan);

/// Stores device-independent counters for configurations of the problem that have a valid result,
/// until `deadline` by the campaign's clock or a stop signal. It follows the last session.
void count_operations(const TuningPlan& plan, ProblemId problem, std::optional<Seconds> deadline,
                      const Campaign& campaign);

/// How the valid configurations of a problem stand.
struct CountingOutcome {
  std::size_t counted_before = 0;
  std::size_t counted = 0;
  std::size_t failed = 0;
  std::size_t left = 0;
};

/// The same for a run that was tuned earlier or elsewhere; it needs no device. Throws InputError
/// if the run lacks this version of the problem or that has no OpenCL kernels, and SystemError if
/// there is no Oclgrind.
[[nodiscard]] CountingOutcome count_stored(const TuningPlan& plan, const std::filesystem::path& run,
                                           Cluster& cluster, Observer& observer,
                                           const Stopwatch& since_start);

}  // namespace portune::orchestrator
