// What a problem's failures on a class have in common.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/standings.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

/// Failures with one status, whose reasons differ in numbers at most.
struct FailureCause {
  Status status = Status::ok;
  /// That of the first.
  std::string reason;
  /// The reason without its numbers, which they all share.
  std::string pattern;
  std::size_t count = 0;
  /// Each `name=value` that all of them have, and no other configuration.
  std::vector<std::string> settings;
};

/// The commonest causes, up to `most` of them, in that order.
[[nodiscard]] std::vector<FailureCause> failure_causes(const Run& run, ProblemId problem,
                                                       ClassId device_class, std::size_t most);

/// A few lines, each with its newline, on what the failed configurations share: their usual
/// status, their commonest reasons, and any parameter value that exactly accounts for a reason.
/// Empty if none failed.
[[nodiscard]] std::string common_failure(const Run& run, ProblemId problem, ClassId device_class);

}  // namespace portune::analysis
