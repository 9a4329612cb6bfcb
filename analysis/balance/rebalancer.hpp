// Corrects a split from what its parts really take.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "analysis/balance/pace.hpp"
#include "analysis/balance/part.hpp"

namespace portune::analysis::balance {

struct MoveTerms {
  /// What any move costs, besides carrying the slices that change hands.
  double fixed_ms = 0;
  /// Whether the participants that have a share must remain the same.
  bool keeps_parts = false;
};

/// The same timings always lead to the same moves, so every rank may keep one of its own.
class Rebalancer {
 public:
  Rebalancer(Job job, Machine machine, Shares shares, MoveTerms terms = {});

  /// `step_ms` has each participant's time for one step under `shares()`, or its mean over several:
  /// computing, launching and copying halos, without waiting. It must be positive for those with a
  /// share. Returns whether `shares()` has changed, which takes at least two calls since the last
  /// change, a gain that noise cannot explain, and enough steps left to pay for the move.
  [[nodiscard]] bool observe(std::span<const double> step_ms, std::int64_t steps_left);

  [[nodiscard]] const Shares& shares() const { return m_shares; }
  /// With the costs that the timings so far suggest.
  [[nodiscard]] const Machine& machine() const { return m_machine; }
  void set_fixed_move_ms(double fixed_ms) { m_terms.fixed_ms = fixed_ms; }
  /// Each participant's time is to count so many times.
  void set_margins(std::vector<double> margins) { m_margins = std::move(margins); }
  /// What it would cost to change from `shares()` to `next`.
  [[nodiscard]] double move_ms(const Shares& next) const;

 private:
  /// Of the members' paces, by their shares.
  [[nodiscard]] double mean_error(const Members& members) const;
  /// The error of the job's time that noise alone could well cause, as a fraction.
  [[nodiscard]] double doubt_about(const Members& members, const Estimate& present) const;
  /// The fraction of the job that parts could take on even if noise flattered them. A small part
  /// may clearly have too little, although the gain is within the noise of the large ones.
  [[nodiscard]] double sure_slack(const Members& members, const Shares& next) const;
  /// A member's time by its timings, over that by the costs at the last review.
  [[nodiscard]] double drift(std::size_t member) const;
  /// If all timings are far from what was expected, the job was misjudged, for idle devices too.
  void calibrate_idle(const Members& members);
  /// Asks the solver who should take part, if speeds have changed much since it was last asked.
  void review_members(const Members& members);
  void adopt(Shares shares);

  /// Without its transfers, which a move does not change much, and the copying of halos.
  Job m_job;
  Machine m_machine;
  Shares m_shares;
  MoveTerms m_terms;
  std::vector<Pace> m_paces;
  std::vector<double> m_margins;
  /// The solver's last answer, and the costs that it went by.
  Members m_wanted;
  Machine m_reviewed;
  bool m_is_calibrated = false;
  /// The job's time before the last move, until that has been judged.
  std::optional<double> m_before_ms;
  /// Multiplies what a move must gain. Each that made things worse doubles it, until a
  /// device changes its speed.
  double m_wariness = 1;
};

}  // namespace portune::analysis::balance
