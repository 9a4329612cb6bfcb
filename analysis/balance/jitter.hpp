// How unsteady the parts of a job are from step to step, and what that means for their shares.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "analysis/balance/job.hpp"

namespace portune::analysis::balance {

/// A step takes as long as its slowest part. If a small part is late all wait, while if it is early
/// only its own few cores do. So equal mean times are not the best: a step is shortest in the mean
/// if each part is the last to finish in the same fraction of the steps as it has of the slices.
class Jitter {
 public:
  explicit Jitter(std::size_t participants) : m_lateness(participants) {}

  /// `steps_ms` has each participant's times for the same steps in a row. They are ignored unless
  /// all that have a share have several.
  void add(const Shares& shares, std::span<const std::vector<double>> steps_ms);

  /// How many times as slow as it is in the mean each participant is best taken to be. All are 1
  /// until enough steps have been seen.
  [[nodiscard]] std::vector<double> margins(const Shares& shares) const;

 private:
  /// In the latest steps, a part's time over its usual one, less what all parts had in common.
  std::vector<std::deque<double>> m_lateness;
};

}  // namespace portune::analysis::balance
