// How soon a search found good configurations.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/goal.hpp"
#include "core/results/run.hpp"

namespace portune::analysis::report {

struct Improvement {
  /// How many configurations the search had tried, this one and failures included.
  std::size_t tried = 0;
  /// As a score.
  double value = 0;
};

struct Convergence {
  /// Each result that was better than all before it.
  std::vector<Improvement> improvements;
  std::size_t tried = 0;

  /// How many it took to come within `tolerance`, a fraction, of the last improvement's value.
  /// There must be one.
  [[nodiscard]] std::size_t tried_until_within(double tolerance) const;
};

/// Final rounds are no part of a search, and a configuration that later failed is no improvement.
/// Nor is one that is not known to meet the goal's limits.
[[nodiscard]] Convergence convergence(const Run& run, ProblemId problem, ClassId device_class,
                                      const Goal& goal = {});

}  // namespace portune::analysis::report
