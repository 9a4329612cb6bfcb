#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "orchestrator/strategies/auto/adviser.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {

/// The advisers that a search listens to: earlier runs, and the other classes of this one.
class Panel {
 public:
  /// `encoding` must outlive it.
  Panel(const SearchContext& context, const Encoding& encoding);

  /// Catches up with the other searches. True if its members have changed.
  bool refresh(Dice& dice);

  /// The number of credible advisers.
  [[nodiscard]] std::size_t size() const { return m_members.size(); }
  /// A few points to try before any model is asked, best first.
  [[nodiscard]] std::span<const PointIndex> tips() const { return m_tips; }
  /// The points that the members rate highest, together and each alone.
  [[nodiscard]] std::span<const PointIndex> favourites() const { return m_favourites; }

  /// The columns of `opinions`.
  enum Opinion : std::uint8_t {
    /// The members' mean merit, less the highest such mean.
    consensus,
    /// Zero if some member finds the point good, and otherwise negative.
    shortfall,
    /// From here on, how far each member's merit lies above the mean.
    first_dissent,
  };
  /// A row for each point. It must have a member.
  [[nodiscard]] analysis::FeatureRows opinions(std::span<const PointIndex> points);

 private:
  /// By member, then by point.
  using Merits = std::vector<std::vector<double>>;

  [[nodiscard]] Merits merits(std::span<const PointIndex> points);
  void choose_favourites();
  void choose_tips(std::span<const Trials* const> heard);

  const Trials& m_own;
  const std::vector<const Trials*>& m_elsewhere;
  const Encoding& m_encoding;
  std::map<const Trials*, Adviser> m_advisers;
  std::vector<Adviser*> m_members;
  std::vector<PointIndex> m_favourites;
  std::vector<PointIndex> m_tips;
  double m_highest_mean = 0;
};

}  // namespace portune::orchestrator
