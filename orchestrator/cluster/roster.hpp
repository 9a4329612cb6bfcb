#pragma once

#include <vector>

#include "core/support/time.hpp"
#include "orchestrator/cluster/transport.hpp"

namespace portune::orchestrator {

/// Which ranks are alive, judged by their silence. It has no clock of its own.
class Roster {
 public:
  Roster(Rank size, Seconds patience);

  /// True if the rank had been given up.
  bool hear(Rank rank, Seconds now);
  /// For a rank that has said goodbye.
  void give_up(Rank rank) { m_ranks[rank].present = false; }
  /// Gives nobody up for as long as a rank may take to list its devices, or until `end_grace`.
  void begin_grace(Seconds now);
  void end_grace() { m_next_look = {}; }
  /// The ranks that have just been given up. The root never is.
  [[nodiscard]] std::vector<Rank> expire(Seconds now);

  [[nodiscard]] bool is_present(Rank rank) const { return m_ranks[rank].present; }

 private:
  struct Entry {
    Seconds deadline;
    bool present = true;
  };

  Seconds m_patience;
  std::vector<Entry> m_ranks;
  Seconds m_next_look{};
};

}  // namespace portune::orchestrator
