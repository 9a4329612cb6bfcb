#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "analysis/front.hpp"
#include "analysis/goal.hpp"
#include "orchestrator/scheduler/corrected_estimate.hpp"

namespace portune::orchestrator {

/// Picks the timed configurations of one class whose energy is worth a reading: those that could
/// win, or lie on the front of time and energy, if their estimates are wrong in their favour.
class MeterQueue {
 public:
  /// A point that is to go without a reading, for now.
  struct Estimated {
    PointIndex point = 0;
    Figures figures;
  };

  struct Modelled {
    double power_w = 1;
    /// Whether Oclgrind's counts went into it.
    bool counted = false;
  };

  /// `space` and `goal` must outlive it. With `takes_all`, it passes over nothing.
  MeterQueue(const Space& space, const analysis::Goal& goal, bool takes_all);
  // Its estimates refer to its encoding.
  MeterQueue(const MeterQueue&) = delete;
  MeterQueue& operator=(const MeterQueue&) = delete;

  /// Has this point read whatever its estimate.
  void insist_on(PointIndex point) { m_insisted = point; }

  /// All that is known of a valid point, with or without a reading, and its power by the model.
  /// Returns those that are passed over as a result.
  [[nodiscard]] std::vector<Estimated> record(PointIndex point, Figures figures, Modelled modelled);
  /// For a point that has failed.
  void forget(PointIndex point);

  /// Puts readings off until `reconsider`, since the later they come, the fewer will do. A likely
  /// winner is still read each time that the results double, so that a killed run has one.
  void defer() { m_pace = Pace::deferred; }
  /// From now on, gives only what is expected to beat the best that has been read.
  void hurry() { m_pace = Pace::hurried; }
  /// Looks again at all that were passed over, since later readings may have changed the picture.
  /// True if any is due.
  [[nodiscard]] bool reconsider();

  /// The one that is due with the best prospects, unless `most` are being read already.
  [[nodiscard]] std::optional<PointIndex> take(std::size_t most);

 private:
  enum class Pace : std::uint8_t { prompt, deferred, hurried };
  struct Timed {
    Figures figures;
    Modelled modelled;
  };
  /// A point's figures with its energy and power at each end of their estimates, and in between.
  struct Outlook {
    PointIndex point = 0;
    Figures low;
    Figures likely;
    Figures high;
  };

  [[nodiscard]] bool has_one_due() const;
  /// Queues those that are promising, and returns the others.
  std::vector<Estimated> sift(const std::vector<PointIndex>& points);
  [[nodiscard]] std::vector<Outlook> outlooks(const std::vector<PointIndex>& points);
  /// Brings the derived metrics into line with the other figures.
  void derive(PointIndex point, Figures& figures) const;
  [[nodiscard]] bool is_promising(Outlook outlook) const;
  [[nodiscard]] std::vector<PointIndex> empty_queue();
  void count_reading(const Figures& figures);

  const Space& m_space;
  const analysis::Goal& m_goal;
  bool m_takes_all;
  std::optional<PointIndex> m_insisted;
  Pace m_pace = Pace::prompt;
  std::size_t m_results_at_take = 0;
  Lattice m_lattice;
  Encoding m_encoding;
  CorrectedEstimate m_energy;
  CorrectedEstimate m_power;

  /// Queued, in hand, passed over or unreadable.
  std::map<PointIndex, Timed> m_unread;
  /// By their expected merit.
  std::set<std::pair<analysis::Merit, PointIndex>> m_queue;
  std::set<PointIndex> m_in_hand;
  /// Their readings have failed, and others would fare no better.
  std::set<PointIndex> m_unreadable;

  std::map<PointIndex, Figures> m_read;
  std::optional<analysis::Merit> m_best;
  analysis::Front m_front;
};

}  // namespace portune::orchestrator
