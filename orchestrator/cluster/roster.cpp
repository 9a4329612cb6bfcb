#include "orchestrator/cluster/roster.hpp"

#include <utility>

namespace portune::orchestrator {
namespace {

/// A rank is silent while its drivers start and list their devices, as before its first word.
Seconds start_up_patience(Seconds patience) { return 4 * patience; }

}  // namespace

Roster::Roster(Rank size, Seconds patience)
    : m_patience(patience), m_ranks(size, Entry{start_up_patience(patience)}) {}

void Roster::begin_grace(Seconds now) { m_next_look = now + start_up_patience(m_patience); }

bool Roster::hear(Rank rank, Seconds now) {
  return !std::exchange(m_ranks[rank], {now + m_patience}).present;
}

std::vector<Rank> Roster::expire(Seconds now) {
  std::vector<Rank> expired;
  if (now < m_next_look) {
    return expired;
  }
  m_next_look = now + m_patience / 16;
  for (Rank rank = root_rank + 1; rank < m_ranks.size(); ++rank) {
    if (m_ranks[rank].present && m_ranks[rank].deadline < now) {
      give_up(rank);
      expired.push_back(rank);
    }
  }
  return expired;
}

}  // namespace portune::orchestrator
