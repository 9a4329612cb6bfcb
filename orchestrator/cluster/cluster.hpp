#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <variant>
#include <vector>

#include "orchestrator/cluster/pacer.hpp"
#include "orchestrator/cluster/roster.hpp"
#include "orchestrator/cluster/transport.hpp"
#include "worker/worker.hpp"

namespace portune::orchestrator {

inline constexpr Seconds default_lease{15};

/// By rank; nothing for a rank that does not answer.
using Inventories = std::vector<std::optional<worker::Inventory>>;

/// The root's view of all workers, its own among them: their messages, and whether they are alive.
class Cluster {
 public:
  /// It has been silent for a whole lease, or has left by itself.
  struct Lost {};
  /// It was lost, and speaks again.
  struct Back {};
  struct Event {
    Rank rank = 0;
    std::variant<worker::ToRoot, Lost, Back> what;
  };

  Cluster(Transport& transport, worker::Worker& own_worker, Seconds lease);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  /// Dismisses the workers if that has not been done, and lets them exit. That comes last, because
  /// a launcher may answer one rank's exit by killing the rest.
  ~Cluster();

  /// Both come before all else, and throw SystemError on a stop signal.
  [[nodiscard]] Inventories take_inventories();
  void add_hip_cards(Inventories& inventories);
  /// Encodes it once for all of them.
  void brief(std::span<const Rank> ranks, worker::Briefing briefing);

  /// Goes out with the next `exchange`.
  void post(Rank rank, worker::ToWorker message);
  /// Sends what was posted, waits a little if all is quiet, and returns what has happened.
  [[nodiscard]] std::vector<Event> exchange(Seconds longest_wait = Milliseconds(50));
  /// Has all workers drop their work, and wait for the next briefing however long it takes to load.
  /// Whatever they had yet to say of that work is never returned.
  void recess();
  /// Stops all workers, and returns what happened until they had.
  std::vector<Event> dismiss();

  /// After `dismiss`: whether any rank fell silent without a farewell, as when its node goes down.
  [[nodiscard]] bool has_casualties() const { return m_farewells.size() < size(); }
  /// False from when it is lost until it is back.
  [[nodiscard]] bool is_present(Rank rank) const { return m_roster.is_present(rank); }
  [[nodiscard]] Rank size() const { return m_transport.size(); }

 private:
  /// Fills in `answers`, which are by rank, and leaves none for a rank that is lost.
  template <class Answer>
  void await(std::vector<std::optional<Answer>>& answers);
  void release();
  void send_posted();
  void collect(std::vector<Event>& events);
  void take(Rank rank, worker::ToRoot message, std::vector<Event>& events);

  Transport& m_transport;
  worker::Worker& m_own_worker;
  Seconds m_lease;
  AwakeClock m_clock;
  Roster m_roster;
  Pacer m_pacer;
  std::map<Rank, std::vector<worker::ToWorker>> m_posted;
  /// A rank is here once for each recess that it has not answered.
  std::multiset<Rank> m_unrested;
  Seconds m_next_heartbeat{};
  std::set<Rank> m_farewells;
  /// Whether a rank said its farewell unasked, and so may be gone.
  bool m_left_early = false;
  bool m_dismissed = false;
};

}  // namespace portune::orchestrator
