#include "orchestrator/strategies/random_order.hpp"

namespace portune::orchestrator {

std::optional<PointIndex> RandomOrder::next_untaken(const Trials& trials) {
  while (m_left > 0) {
    const std::uint64_t place = m_dice.below(m_left);
    const PointIndex point = at(place);
    m_moved[place] = at(--m_left);
    m_moved.erase(m_left);
    if (!trials.is_taken(point)) {
      return point;
    }
  }
  return std::nullopt;
}

PointIndex RandomOrder::at(std::uint64_t place) const {
  const auto moved = m_moved.find(place);
  return moved != m_moved.end() ? moved->second : place;
}

}  // namespace portune::orchestrator
