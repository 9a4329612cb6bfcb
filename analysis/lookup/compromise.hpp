// Which configurations suit several classes of device at once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/lookup/evidence.hpp"

namespace portune::analysis::lookup {

/// A configuration, and a shape at which it ran.
struct Trial {
  std::size_t configuration = 0;
  std::size_t shape = 0;
};

/// The say that one class has in a compromise.
struct Vote {
  /// It has a winner.
  const Outcome* outcome = nullptr;
  double weight = 1;
};

/// All that any of them ranks, by the weighted geometric mean of its efficiencies where it was
/// tried. The fewer those are, the more the mean is drawn to the average result. A failure counts
/// as that class's worst result. Each has the shape of the first vote that ranks it.
[[nodiscard]] std::vector<Trial> compromise(std::span<const Vote> votes);

}  // namespace portune::analysis::lookup
