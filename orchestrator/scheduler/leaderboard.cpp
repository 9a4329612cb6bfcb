#include "orchestrator/scheduler/leaderboard.hpp"

#include <algorithm>
#include <utility>

#include "analysis/score.hpp"

namespace portune::orchestrator {
namespace {

/// Enough to refill several rounds if finalists turn out to be wrong.
constexpr std::size_t most_entries = 64;
/// A search time this close to the best may hide the true winner.
constexpr double close_ratio = 1.1;
/// On a noisy device a wider gap can too, so this many race unless they are far behind.
constexpr std::size_t fewest_finalists = 3;
constexpr double far_ratio = 1.5;
/// Where times drift upwards, each round would leave some search time looking better.
constexpr std::uint32_t most_rounds = 3;
/// Leaves one of the fewest finalists' places to a configuration that needs no appeal.
constexpr std::size_t most_appeals = fewest_finalists - 1;

}  // namespace

Leaderboard::Leaderboard(Values default_configuration, std::size_t most_finalists)
    : m_default(std::move(default_configuration)), m_most_finalists(most_finalists) {}

void Leaderboard::record(const Values& configuration, std::uint32_t round,
                         std::optional<double> cost) {
  m_round = std::max(m_round, round);
  if (round == 0 || !cost) {
    m_round_at_news = m_round;
  }
  std::erase_if(m_appeals,
                [&](const Entry& entry) { return entry.configuration == configuration; });
  const bool is_default = configuration == m_default;
  if (cost && round == 0 && !is_default && m_entries.size() >= most_entries &&
      *cost >= m_entries[most_entries - 1].cost) {
    return;
  }

  if (const auto known = std::ranges::find(m_entries, configuration, &Entry::configuration);
      known != m_entries.end()) {
    // Measuring a finalist again alone is no reason to forget how it did in its race.
    if (cost && round == 0 && known->round > 0 && *cost >= known->cost) {
      return;
    }
    m_entries.erase(known);
  }
  if (cost) {
    const auto place = std::ranges::upper_bound(m_entries, *cost, {}, &Entry::cost);
    m_entries.insert(place, {configuration, *cost, round});
  }
  if (m_entries.size() > most_entries) {
    const auto dropped = std::remove_if(
        m_entries.begin() + most_entries, m_entries.end(), [this](const Entry& entry) {
          return entry.round == 0 && entry.configuration != m_default;
        });
    m_entries.erase(dropped, m_entries.end());
  }
}

void Leaderboard::appeal(const Values& configuration, double cost) {
  m_appeals.insert(std::ranges::upper_bound(m_appeals, cost, {}, &Entry::cost),
                   {configuration, cost});
  if (m_appeals.size() > most_appeals) {
    m_appeals.pop_back();
  }
}

void Leaderboard::skip_round(std::uint32_t round) {
  m_round = m_round_at_news = std::max(m_round, round);
}

std::vector<Values> Leaderboard::next_race() const {
  const Entry* const champion = winner();
  const auto may_enter = [&](const Entry& entry) {
    return champion == nullptr || entry.round == 0;
  };
  const auto challenger = std::ranges::find_if(m_entries, may_enter);
  const bool is_open = challenger != m_entries.end() &&
                       (champion == nullptr || (challenger->cost < champion->cost &&
                                                m_round < m_round_at_news + most_rounds));
  std::vector<Values> race = appellants_ahead_of(is_open ? &*challenger : champion);
  if (!is_open && race.empty()) {
    return {};
  }

  std::size_t challengers = race.size();
  for (const Entry& entry : m_entries) {
    const bool has_too_few = challengers < fewest_finalists;
    const bool qualifies =
        is_open && may_enter(entry) && challengers < m_most_finalists &&
        ((has_too_few && !m_trusts_ratios) ||
         entry.cost <= analysis::worsened(challenger->cost, has_too_few ? far_ratio : close_ratio));
    challengers += qualifies ? 1 : 0;
    if (qualifies || &entry == champion || entry.configuration == m_default) {
      race.push_back(entry.configuration);
    }
  }
  return race;
}

std::vector<Values> Leaderboard::appellants_ahead_of(const Entry* leader) const {
  std::vector<Values> appellants;
  for (const Entry& entry : m_appeals) {
    if (leader == nullptr || entry.cost < leader->cost) {
      appellants.push_back(entry.configuration);
    }
  }
  return appellants;
}

const Leaderboard::Entry* Leaderboard::winner() const {
  const auto found = std::ranges::find(m_entries, m_round, &Entry::round);
  return m_round > 0 && found != m_entries.end() ? &*found : nullptr;
}

}  // namespace portune::orchestrator
