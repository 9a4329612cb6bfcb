#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "analysis/balance/duel.hpp"
#include "analysis/balance/jitter.hpp"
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

/// Some steps with other parts, in turn with those that were at work.
struct Tryout {
  /// The first after it.
  std::int64_t step = 0;
  Split split;
  /// Of its steps' time to that of the others.
  double ratio = 1;
  bool was_kept = false;
};

/// Leads a running job to its shortest steps. It evens out the parts' times, and once they are even
/// it tries out whether fewer or more parts are faster. The parts stand still at a checkpoint, so
/// those come quickly only at the start and after a move.
class Steering {
 public:
  /// With `keeps_parts`, it neither calls in a part nor leaves one out.
  Steering(const balance::Job& job, const balance::Machine& machine, const Split& split,
           bool keeps_parts);

  [[nodiscard]] std::int64_t first_checkpoint() const { return m_least_stride; }
  /// For RunOptions::steer.
  [[nodiscard]] Course steer(const Checkpoint& checkpoint);
  [[nodiscard]] const std::vector<Shift>& shifts() const { return m_shifts; }
  [[nodiscard]] const std::vector<Tryout>& tryouts() const { return m_tryouts; }

 private:
  struct Challenge {
    /// Its shares begin as a guess, which it may correct during its first turn.
    balance::Rebalancer rival;
    /// The steps of each timing.
    std::int64_t stride = 1;
    balance::Duel duel;
    int corrections_left = 2;
  };

  void even_out(const Checkpoint& checkpoint);
  /// Begins one, if it may gain several times what it risks.
  void consider_challenge(std::int64_t steps_left);
  void referee(const Checkpoint& checkpoint, Challenge& challenge);
  [[nodiscard]] const Split& wanted_split() const;

  balance::Job m_job;
  balance::Network m_network;
  bool m_keeps_parts;
  /// Whether only a tryout may change who takes part. The rebalancer cannot know what a part costs
  /// its rivals, and must not undo what was measured.
  bool m_needs_tryouts;
  balance::Rebalancer m_rebalancer;
  balance::Jitter m_jitter;
  std::optional<Challenge> m_challenge;
  /// The companies that were timed, and the step that they were held against.
  std::set<balance::Members> m_tried;
  double m_tried_against_ms = 0;
  /// A step's whole time at each checkpoint, since the start or the last tryout.
  std::vector<double> m_walls_ms;
  std::int64_t m_least_stride = 1;
  /// Checkpoints since the start or the last move.
  std::size_t m_looks = 0;
  bool m_has_moved = false;
  std::vector<Shift> m_shifts;
  std::vector<Tryout> m_tryouts;
};

}  // namespace portune::orchestrator
