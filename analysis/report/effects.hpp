// How times vary with one parameter's value.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis::report {

/// The times of the valid configurations that have one value of a parameter.
struct Effect {
  Value value;
  std::size_t count = 0;
  double best_ms = 0;
  double lower_quartile_ms = 0;
  double median_ms = 0;
  double upper_quartile_ms = 0;
};

/// Of `rows`, which are of one problem. Ascending by value; times that are not positive are left
/// out.
[[nodiscard]] std::vector<Effect> effects(const Run& run, std::span<const Row> rows,
                                          std::size_t parameter);

}  // namespace portune::analysis::report
