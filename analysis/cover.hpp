// Chooses a few options so that each of many cases has a good one among them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace portune::analysis {

/// How well an option does in one case, from 0 to 1.
struct Coverage {
  std::size_t case_number = 0;
  double merit = 0;
};

/// Up to `count` positions in `options`. Each adds most to the weighted sum, over the cases, of the
/// best merit so far. When none adds `least_gain` to their mean, the choice begins afresh among the
/// rest, so that runners-up follow. `weights` has an entry for each case.
[[nodiscard]] std::vector<std::size_t> cover(std::span<const std::vector<Coverage>> options,
                                             std::span<const double> weights, std::size_t count,
                                             double least_gain);

}  // namespace portune::analysis
