// Which of a run's versions of a problem say most about a job.
#pragma once

#include <string>
#include <vector>

#include "analysis/balance/costs.hpp"

namespace portune::analysis::balance {

/// Size by size, since many steps on a small grid are unlike few on a large one.
[[nodiscard]] double size_distance(const Sizes& tuned, const Sizes& now);

struct TunedVersion {
  ProblemId id = 0;
  /// What differs from the job, sizes aside.
  std::vector<std::string> changes;
  /// The job's over this version's.
  double work = 1;
};

/// Those of the job's name that have had a session: first those of its own code, among equals the
/// nearer in size, and then the later.
[[nodiscard]] std::vector<TunedVersion> versions_by_nearness(const Run& run,
                                                             const ProblemRecord& job);

}  // namespace portune::analysis::balance
