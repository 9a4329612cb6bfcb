#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

bool Trials::settle(const Trial& trial) {
  if (!m_places.try_emplace(trial.point, m_results.size()).second) {
    return false;
  }
  if (trial.time_ms && (!m_best || trial.time_ms < best()->time_ms)) {
    m_best = m_results.size();
  }
  m_results.push_back(trial);
  m_in_flight.erase(trial.point);
  return true;
}

const Trial* Trials::result_of(PointIndex point) const {
  const auto place = m_places.find(point);
  return place != m_places.end() ? &m_results[place->second] : nullptr;
}

}  // namespace portune::orchestrator
