#include "orchestrator/strategies/grouped/sweep.hpp"

#include <algorithm>
#include <limits>

namespace portune::orchestrator {

double time_of(const std::set<std::size_t>& stages, const Trial& trial) {
  double time_ms = 0;
  for (const std::size_t stage : stages) {
    time_ms += trial.stages_ms[stage];
  }
  return time_ms;
}

double cost_for(const ParameterGroup& group, const Trial& trial) {
  // Strategies take logarithms, and a launch may have been skipped.
  constexpr double least_time_ms = 1e-9;
  return trial.stages_ms.empty() ? trial.cost.value()
                                 : std::max(least_time_ms, time_of(group.stages, trial) +
                                                               time_of(group.dependants, trial));
}

Sweep::Sweep(const ParameterGroup& group, const std::string& strategy, const SearchContext& whole,
             std::optional<std::uint64_t> budget)
    : m_group(group),
      m_whole(whole),
      m_listens(uses_priors(strategy)),
      m_trials(group.space.size()),
      m_strategy(
          make_strategy(strategy, {group.space, m_trials, m_elsewhere, whole.seed, budget})) {}

std::optional<PointIndex> Sweep::ask() {
  if (m_trials.untaken() == 0) {
    return std::nullopt;
  }
  if (m_listens) {
    listen();
  }
  const std::optional<PointIndex> part = m_strategy->ask();
  if (part) {
    m_trials.launch(*part);
  }
  return part;
}

void Sweep::tell(const Trial& trial) {
  if (m_trials.settle(trial)) {
    m_strategy->tell(trial);
  }
}

std::uint64_t Sweep::left() const {
  const std::uint64_t size = m_group.space.size();
  return std::clamp(m_strategy->horizon().value_or(size), m_trials.taken(), size) -
         m_trials.taken();
}

void Sweep::listen() {
  for (std::size_t i = 0; i < m_whole.elsewhere.size(); ++i) {
    if (i == m_hearsay.size()) {
      m_elsewhere.push_back(&m_hearsay.emplace_back(Hearsay{Trials(m_group.space.size())}).parts);
    }
    hear(*m_whole.elsewhere[i], m_hearsay[i]);
  }
}

void Sweep::hear(const Trials& other, Hearsay& hearsay) const {
  const auto part_in = [this](PointIndex point) {
    return m_group.part_of(m_whole.space.positions_at(point)).value();
  };
  std::vector<Trial> news;
  for (const Trial& trial : other.results().subspan(hearsay.heard)) {
    news.push_back({part_in(trial.point),
                    trial.cost ? std::optional(cost_for(m_group, trial)) : std::nullopt});
  }
  if (news.empty()) {
    return;
  }
  hearsay.heard += news.size();
  // A part is judged by the best company that it had.
  std::ranges::stable_sort(news, {}, [](const Trial& trial) {
    return trial.cost.value_or(std::numeric_limits<double>::infinity());
  });
  for (const Trial& trial : news) {
    hearsay.parts.settle(trial);
  }
  // A strategy trusts a search less while that is under way.
  for (const PointIndex point : other.in_flight()) {
    if (const PointIndex part = part_in(point); hearsay.parts.result_of(part) == nullptr) {
      hearsay.parts.launch(part);
      break;
    }
  }
}

}  // namespace portune::orchestrator
