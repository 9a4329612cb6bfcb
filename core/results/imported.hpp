// How a run marks what another tool recorded.
#pragma once

#include "core/results/records.hpp"

namespace portune {

/// Stands where our own results have a back end, a strategy or a counter's source. It is also the
/// key of a foreign problem's identity, which holds its first name. No problem that `tune` makes
/// has that key, so none takes foreign results for its own.
inline constexpr const char* imported = "imported";

/// The parameter that says which application a foreign workload is a part of.
inline constexpr const char* application_column = "application";

/// The reason of a foreign result that claims no failure, but has no time.
inline constexpr const char* untimed_reason = "no valid time was recorded";

[[nodiscard]] inline bool is_imported(const ProblemRecord& problem) {
  return problem.identity.contains(imported);
}

[[nodiscard]] inline bool is_imported(const DeviceClass& device) {
  return device.backend == imported;
}

}  // namespace portune
