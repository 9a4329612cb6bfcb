#include "orchestrator/scheduler/scheduler.hpp"

#include <algorithm>

namespace portune::orchestrator {

Scheduler::Scheduler(const Space& space, SearchPlan plan, Seconds launch_timeout)
    : m_space(space), m_plan(std::move(plan)), m_launch_timeout(launch_timeout) {}

Team& Scheduler::add_team() {
  Team& added = m_teams.emplace_back(m_space, m_plan, m_launch_timeout);
  for (Team& other : m_teams) {
    if (&other != &added) {
      added.search().learn_from(other.search());
      other.search().learn_from(added.search());
    }
  }
  return added;
}

void Scheduler::add_device(std::size_t team, std::uint32_t depth) {
  m_devices.push_back({team, depth});
  rejoin(static_cast<Slot>(m_devices.size() - 1));
}

void Scheduler::rejoin(Slot slot) { team_of(slot).join(slot, m_devices[slot].depth); }

void Scheduler::leave(Slot slot, bool died) { team_of(slot).leave(slot, died); }

void Scheduler::take_care() {
  for (Team& team : m_teams) {
    team.take_care();
  }
}

void Scheduler::keep_time(double share) {
  for (Team& team : m_teams) {
    team.search().keep_time(share);
  }
}

void Scheduler::stop_search() {
  for (Team& team : m_teams) {
    team.stop_search(m_decisions);
  }
}

Decisions Scheduler::decide() {
  for (Team& team : m_teams) {
    team.dispatch(m_decisions);
  }
  return std::exchange(m_decisions, {});
}

bool Scheduler::is_finished() const {
  return std::ranges::all_of(
      m_teams, [](const Team& team) { return team.is_complete() || !team.has_devices(); });
}

}  // namespace portune::orchestrator
