// An observation as the model sees it: one launch, so that the number of steps does not matter.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "analysis/prediction/observation.hpp"

namespace portune::analysis {

struct Traits {
  double time_ms = 0;
  /// With the declared work as `work_bytes` and `work_operations`.
  std::map<std::string, double, std::less<>> counters;
};

[[nodiscard]] Traits traits_of(const Observation& observation);

/// 1 where that is not known, as in foreign data.
[[nodiscard]] double launches_of(const Observation& observation);

/// Whether one of our own counters is a sum over a run, and not a property of a kernel or a rate.
[[nodiscard]] bool is_total(const Counter& counter);

/// Whether it is of a synthetic kernel. Those are more like each other than like any application.
[[nodiscard]] bool is_generated(const Observation& observation);

}  // namespace portune::analysis
