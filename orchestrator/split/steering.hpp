#pragma once

#include <cstdint>
#include <vector>

#include "analysis/balance/rebalancer.hpp"
#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// One change of the split while a job ran.
struct Shift {
  /// The first with the new split.
  std::int64_t step = 0;
  Split before;
  Split after;
  /// The part that kept the others waiting, and its time over the mean of theirs.
  std::size_t laggard = 0;
  double lag = 1;
};

/// Rebalances a running job. The parts stand still at a checkpoint, so those come quickly only at
/// the start and after a move.
class Steering {
 public:
  /// Each part's times count `margins` times.
  Steering(const balance::Job& job, const balance::Machine& machine, const Split& split,
           std::vector<double> margins, bool keeps_parts);

  [[nodiscard]] std::int64_t first_checkpoint() const { return m_least_stride; }
  /// For RunOptions::steer.
  [[nodiscard]] Course steer(const Checkpoint& checkpoint);
  [[nodiscard]] const std::vector<Shift>& shifts() const { return m_shifts; }

 private:
  balance::Rebalancer m_rebalancer;
  std::vector<double> m_margins;
  std::int64_t m_steps;
  std::int64_t m_least_stride = 1;
  /// Checkpoints since the start or the last move.
  int m_looks = 0;
  std::vector<Shift> m_shifts;
};

}  // namespace portune::orchestrator
