#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "orchestrator/scheduler/team.hpp"

namespace portune::orchestrator {

/// Decides which device measures what. It is a state machine with no I/O and no clock: events go
/// in, and decisions come out.
class Scheduler {
 public:
  /// `space` must outlive it.
  Scheduler(const Space& space, SearchPlan plan, Seconds launch_timeout);

  /// Teams and slots are numbered from 0 in the order in which they are added.
  Team& add_team();
  void add_device(std::size_t team, std::uint32_t depth);
  [[nodiscard]] const std::deque<Team>& teams() const { return m_teams; }

  /// A device that comes back starts afresh. One that was set aside stays away.
  void rejoin(Slot slot);
  /// As Team::leave.
  void leave(Slot slot, bool died);
  void race_on(Slot slot) { team_of(slot).race_on(slot); }
  void take_care();
  /// As Strategy::keep_time.
  void keep_time(double share);
  void stop_search();

  /// For worker::Completion, worker::Returned and worker::Announcement.
  template <class Message>
  void receive(Message&& message) {
    const Slot slot = message.slot;
    team_of(slot).receive(std::forward<Message>(message), m_decisions);
  }

  [[nodiscard]] Decisions decide();
  /// Whether every team has completed its work or lost all its devices.
  [[nodiscard]] bool is_finished() const;

 private:
  struct Device {
    std::size_t team = 0;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] Team& team_of(Slot slot) { return m_teams[m_devices.at(slot).team]; }

  const Space& m_space;
  SearchPlan m_plan;
  Seconds m_launch_timeout;
  std::deque<Team> m_teams;
  std::vector<Device> m_devices;
  Decisions m_decisions;
};

}  // namespace portune::orchestrator
