#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "core/support/dice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// A space's points in a uniformly random order, at a constant cost for each however few are left.
class RandomOrder {
 public:
  RandomOrder(std::uint64_t size, std::uint64_t seed) : m_left(size), m_dice(seed) {}

  /// The next that is not taken. No point comes twice, so the caller must go on to propose it.
  [[nodiscard]] std::optional<PointIndex> next_untaken(const Trials& trials);

 private:
  [[nodiscard]] PointIndex at(std::uint64_t place) const;

  std::uint64_t m_left;
  Dice m_dice;
  /// A Fisher-Yates shuffle that stores only the entries it has moved.
  std::unordered_map<std::uint64_t, PointIndex> m_moved;
};

}  // namespace portune::orchestrator
