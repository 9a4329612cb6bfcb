// What a wrong ratio costs a split, and the times that make that cost least.
#pragma once

#include <span>
#include <vector>

#include "core/support/statistics.hpp"

namespace portune::analysis {

/// The finishing time of work that is split between two devices by their predicted times, over that
/// of the ideal split. Each argument is log(the first's time / the second's).
[[nodiscard]] double split_slowdown(double predicted_log_ratio, double true_log_ratio);

/// One way in which the times on all devices might turn out.
struct Outcome {
  double weight = 1;
  /// NaN for a device that it says nothing of.
  std::vector<double> log_times;
};

/// Giving a slow device too much holds up a whole job, while giving it too little costs at most its
/// share. So the best times to split by are not the likeliest. This moves `log_times` within
/// `bounds` to where splits between pairs of devices come close to the ideal most often.
[[nodiscard]] std::vector<double> hedged(std::span<const double> log_times,
                                         std::span<const Interval> bounds,
                                         std::span<const Outcome> outcomes);

}  // namespace portune::analysis
