// How much slower one night's heats are than another's. It sees only numbers.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/support/statistics.hpp"

namespace portune::analysis {

/// The samples of each heat. None is empty, and all are positive.
using Heats = std::vector<std::span<const double>>;

/// Fewer say too little of how much they vary.
inline constexpr std::size_t fewest_heats = 3;

struct Slowdown {
  /// The later time over the earlier.
  double ratio = 1;
  /// Where it may truly lie. Nothing unless each side has `fewest_heats`.
  std::optional<Interval> interval;
};

/// Neither side may be empty.
///
/// The interval is Yuen's 95% interval for trimmed means, of the logarithms of the heats' medians,
/// made wider in two ways. All heats of a night share its weather, which no number of them
/// averages out, so nights are taken to differ as much as heats do. And other work on a machine
/// spares some samples, so the interval also holds the ratio of the fastest.
[[nodiscard]] Slowdown slowdown(const Heats& later, const Heats& earlier);

}  // namespace portune::analysis
