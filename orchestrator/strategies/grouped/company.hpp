#pragma once

#include <map>
#include <optional>
#include <span>

#include "core/space/groups.hpp"
#include "core/support/dice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// Chooses the values that the other groups have while one group's part is tried. They come from a
/// valid result where there is one, so that a failure is the part's own.
class Company {
 public:
  /// The positions of the shared parameters' values, and 0 for the others. Groups are independent
  /// only among configurations with the same.
  using Setting = ValuePositions;

  /// `space`, `groups` and `trials` must outlive it.
  Company(const Space& space, std::span<const ParameterGroup> groups, const Trials& trials,
          std::uint64_t seed);

  [[nodiscard]] Setting setting_of(PointIndex point) const;
  /// The result that others with this setting are variations of; null if none has been valid.
  [[nodiscard]] const Trial* base_of(const Setting& setting) const;
  /// The best of the bases.
  [[nodiscard]] std::optional<PointIndex> leader() const { return m_leader; }

  /// Makes a valid result a base, if its setting has none.
  void notice(const Trial& trial);
  /// Makes the first of each setting its base, and the very first the leader.
  void promote(std::span<const PointIndex> best_first);
  /// Notes that a setting without a base has failed. Its parts then get random company.
  void distrust(const Setting& setting) { m_distrusted.insert(setting); }
  [[nodiscard]] bool is_distrusted(const Setting& setting) const {
    return m_distrusted.contains(setting);
  }

  /// The whole configuration in which to try a part; nothing if the conditions allow none.
  [[nodiscard]] std::optional<PointIndex> complete(const ParameterGroup& group, PointIndex part);

 private:
  [[nodiscard]] Setting setting_in(ValuePositions positions) const;
  /// Gives `group` the values of its first part, counting from `start`, that suit `positions`.
  static bool fit_in(const ParameterGroup& group, PointIndex start, ValuePositions& positions);

  const Space& m_space;
  std::span<const ParameterGroup> m_groups;
  const Trials& m_trials;
  Dice m_dice;
  std::map<Setting, PointIndex> m_bases;
  std::optional<PointIndex> m_leader;
  std::set<Setting> m_distrusted;
};

}  // namespace portune::orchestrator
