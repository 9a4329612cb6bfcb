// Summaries of timing samples, which are skewed and have outliers, so none assumes a distribution.
#pragma once

#include <span>

namespace portune {

struct Interval {
  double low = 0;
  double high = 0;
};

/// `samples` must not be empty.
[[nodiscard]] double median(std::span<const double> samples);

/// The narrowest pair of order statistics that holds the true median with 95% confidence. Fewer
/// than six samples cannot reach that confidence, and give their whole range.
[[nodiscard]] Interval median_interval(std::span<const double> samples);

}  // namespace portune
