// Each group has two turns. In the first, its sweep, the chosen strategy searches its space. In the
// second, the closing pass, its runners-up are tried again beside what later groups have found.
//
// A turn reads all results so far, whoever asked for them, so a resumed search needs no state.

#include "orchestrator/strategies/grouped/grouped_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "orchestrator/strategies/grouped/company.hpp"
#include "orchestrator/strategies/grouped/sweep.hpp"
#include "orchestrator/strategies/random_order.hpp"

namespace portune::orchestrator {
namespace {

/// Without a budget, so many results of which none is valid end the search.
constexpr std::uint64_t most_failures = 600;
/// Before so much of a time limit is gone, starting up weighs too much to tell the pace by.
constexpr double telling_share = 0.25;
/// A sweep that is short of budget leaves the closing pass one result for so many of its own.
constexpr std::uint64_t results_per_second_chance = 4;

/// Points or parts by a cost, least first.
using Ranking = std::multimap<double, PointIndex>;

class GroupedSearch final : public Strategy {
 public:
  GroupedSearch(std::string strategy, const SearchContext& context,
                std::vector<ParameterGroup> groups, bool by_stage)
      : m_strategy(std::move(strategy)),
        m_context(context),
        m_trials(context.trials),
        m_groups(std::move(groups)),
        m_by_stage(by_stage),
        m_random(context.space.size(), context.seed) {
    start();
  }

  std::optional<PointIndex> ask() override {
    // The default will show whether it is company that the first group can rely on.
    if (m_trials.results().empty() && !m_trials.in_flight().empty()) {
      return std::nullopt;
    }
    if (m_has_found_footing) {
      start();
    }
    for (; !is_over(); end_turn()) {
      if (const std::optional<PointIndex> point = next_in_turn();
          point || !m_trials.in_flight().empty()) {
        return point;
      }
    }
    // Valid combinations may be too rare for the sweeps to have met one.
    return m_trials.best() == nullptr && m_trials.taken() < m_context.budget.value_or(most_failures)
               ? m_random.next_untaken(m_trials)
               : std::nullopt;
  }

  void tell(const Trial& trial) override {
    if (trial.cost) {
      m_has_found_footing = m_has_found_footing || (is_over() && !m_company->leader()) ||
                            m_abandoned.contains(m_company->setting_of(trial.point));
      m_company->notice(trial);
    }
  }

  void keep_time(double share) override {
    const std::uint64_t results = m_trials.results().size();
    m_stored_results = m_stored_results.value_or(results);
    if (share >= telling_share && share < 1 && results > *m_stored_results) {
      const auto measured = static_cast<double>(results - *m_stored_results);
      m_results_in_time = *m_stored_results + static_cast<std::uint64_t>(measured / share);
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> horizon() const override {
    std::uint64_t left = m_again.size();
    for (std::size_t i = 0; i < m_groups.size(); ++i) {
      // A later sweep finds one of its parts tried already.
      left += m_turn <= i ? m_sweeps[i].left() - (m_turn < i ? 1 : 0) : 0;
      left += m_turn < m_groups.size() + i ? second_chances(m_groups[i]) : 0;
    }
    // Until the first turn has read them, results may be among what is left.
    return left + (m_turn > 0 || m_read > 0 ? m_trials.taken() : 0);
  }

  [[nodiscard]] std::string reason_to_stop() const override {
    return m_company->leader()
               ? fmt::format("its {} groups of parameters have been searched separately",
                             m_groups.size())
               : "none was valid";
  }

  [[nodiscard]] std::optional<PointIndex> favourite() const override {
    return m_scored.empty() ? m_company->leader() : m_scored.begin()->second;
  }

 private:
  void start() {
    m_company.emplace(m_context.space, m_groups, m_trials, m_context.seed);
    m_sweeps.clear();
    for (const ParameterGroup& group : m_groups) {
      m_sweeps.emplace_back(group, m_strategy, m_context, budget_for(group));
    }
    m_standings.clear();
    m_abandoned.clear();
    m_has_found_footing = false;
    begin_turn(0);
  }

  /// Roughly what it will get, for strategies that plan ahead.
  [[nodiscard]] std::optional<std::uint64_t> budget_for(const ParameterGroup& group) const {
    if (!m_context.budget) {
      return std::nullopt;
    }
    const std::uint64_t equal_share = *m_context.budget / m_groups.size();
    std::uint64_t budget = *m_context.budget;
    for (const ParameterGroup& other : m_groups) {
      budget -= &other != &group ? std::min(other.space.size(), equal_share) : 0;
    }
    return std::min(budget, group.space.size());
  }

  /// Only the launches' times can show that groups do not matter to each other.
  [[nodiscard]] std::uint64_t second_chances(const ParameterGroup& group) const {
    return group.is_coupled || !m_by_stage ? group.second_chances() : 0;
  }

  [[nodiscard]] bool is_sweeping() const { return m_turn < m_groups.size(); }
  [[nodiscard]] bool is_over() const { return m_turn == 2 * m_groups.size(); }
  [[nodiscard]] const ParameterGroup& group() const { return m_groups[m_turn % m_groups.size()]; }
  [[nodiscard]] PointIndex part_in(PointIndex point) const {
    return group().part_of(m_context.space.positions_at(point)).value();
  }

  void begin_turn(std::size_t turn) {
    m_turn = turn;
    m_read = 0;
    m_scored.clear();
    m_again.clear();
    m_doubtful.clear();
    if (!is_sweeping() && !is_over() && m_company->leader()) {
      m_again = runners_up();
    }
  }

  void end_turn() {
    std::vector<PointIndex> best_first;
    for (const auto& [score, point] : m_scored) {
      best_first.push_back(point);
    }
    m_company->promote(best_first);
    m_standings.push_back(std::move(best_first));
    for (const auto& [setting, parts] : m_doubtful) {
      m_abandoned.insert(setting);
    }
    begin_turn(m_turn + 1);
  }

  /// The parts of the group's sweep that are likeliest to beat the leader now. The launches that
  /// depend on them are taken to have gained as much as they have for the sweep's winner.
  [[nodiscard]] Ranking runners_up() const {
    const Trial& leader = *m_trials.result_of(m_company->leader().value());
    const Company::Setting setting = m_company->setting_of(leader.point);
    std::optional<double> gain;
    Ranking ranking;
    for (const PointIndex point : m_standings[m_turn - m_groups.size()]) {
      const Trial& trial = *m_trials.result_of(point);
      if (m_company->setting_of(point) != setting) {
        continue;
      }
      double expected = cost_for(group(), trial);
      if (!trial.stages_ms.empty() && !leader.stages_ms.empty()) {
        const double dependent = time_of(group().dependants, trial);
        gain = gain.value_or(dependent > 0 ? time_of(group().dependants, leader) / dependent : 1);
        expected += dependent * (*gain - 1);
      }
      if (part_in(point) != part_in(leader.point)) {
        ranking.emplace(expected, part_in(point));
      }
    }
    while (ranking.size() > second_chances(group())) {
      ranking.erase(std::prev(ranking.end()));
    }
    return ranking;
  }

  [[nodiscard]] std::optional<PointIndex> next_in_turn() {
    for (const Trial& trial : m_trials.results().subspan(m_read)) {
      read(trial);
    }
    m_read = m_trials.results().size();
    while (const std::optional<PointIndex> part = next_part()) {
      const std::optional<PointIndex> point = m_company->complete(group(), *part);
      if (point && !m_trials.is_taken(*point)) {
        return point;
      }
      if (is_sweeping() && !(point && m_trials.in_flight().contains(*point))) {
        m_sweeps[m_turn].tell({*part});
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<PointIndex> next_part() {
    if (!m_again.empty()) {
      return m_again.extract(m_again.begin()).mapped();
    }
    return is_sweeping() && !must_make_room() ? m_sweeps[m_turn].ask() : std::nullopt;
  }

  /// Under a budget or a time limit, each later group is left as many results as this one has had,
  /// or all that it needs.
  [[nodiscard]] bool must_make_room() const {
    const std::uint64_t had = m_sweeps[m_turn].trials().taken();
    std::uint64_t sweeping = 0;
    std::uint64_t closing = 0;
    for (std::size_t i = 0; i < m_groups.size(); ++i) {
      sweeping += i > m_turn ? std::min(had, m_sweeps[i].left()) : 0;
      closing += second_chances(m_groups[i]);
    }
    return m_trials.taken() + sweeping + std::min(closing, had / results_per_second_chance) >=
           std::min(m_results_in_time, m_context.budget.value_or(m_results_in_time));
  }

  void read(const Trial& trial) {
    const PointIndex part = part_in(trial.point);
    const Company::Setting setting = m_company->setting_of(trial.point);
    const Trial* base = m_company->base_of(setting);
    if (base == nullptr) {
      // Either the part or its company may be at fault.
      m_company->distrust(setting);
      m_doubtful[setting].push_back(part);
      tell_sweep({part});
      return;
    }
    if (const auto cleared = m_doubtful.extract(setting)) {
      for (const PointIndex doubtful : cleared.mapped()) {
        m_again.emplace(std::numeric_limits<double>::infinity(), doubtful);
      }
    }
    if (m_company->complete(group(), part) == trial.point) {
      score(trial, part, *base);
    } else if (is_sweeping() && (m_sweeps[m_turn].trials().in_flight().contains(part) ||
                                 (trial.cost && trial.cost < base->cost))) {
      // In other company it cannot be compared, but it was asked for or looks promising.
      m_again.emplace(trial.cost.value_or(std::numeric_limits<double>::infinity()), part);
    }
  }

  /// For a result that differs from `base` only in the group at hand.
  void score(const Trial& trial, PointIndex part, const Trial& base) {
    if (!trial.cost) {
      tell_sweep({part});
      return;
    }
    const double own = cost_for(group(), trial);
    const double rest = std::max(0.0, *base.cost - cost_for(group(), base));
    m_scored.emplace(own + rest, trial.point);
    // The rest matters where shared parameters change it, and would otherwise only hide gains.
    tell_sweep({part, has_shared_choices() ? own + rest : own});
  }

  void tell_sweep(const Trial& trial) {
    if (is_sweeping()) {
      m_sweeps[m_turn].tell(trial);
    }
  }

  [[nodiscard]] bool has_shared_choices() const {
    return std::ranges::any_of(group().parameters, [this](std::size_t i) {
      return !group().own.contains(i) && m_context.space.parameters()[i].values.size() > 1;
    });
  }

  std::string m_strategy;
  SearchContext m_context;
  const Trials& m_trials;
  std::vector<ParameterGroup> m_groups;
  bool m_by_stage;
  RandomOrder m_random;
  std::optional<std::uint64_t> m_stored_results;
  /// How many results there will be when the time is up.
  std::uint64_t m_results_in_time = std::numeric_limits<std::uint64_t>::max();

  std::optional<Company> m_company;
  std::deque<Sweep> m_sweeps;
  /// For each turn that is over, its valid results, best first.
  std::vector<std::vector<PointIndex>> m_standings;
  /// The settings in which such a turn found nothing valid.
  std::set<Company::Setting> m_abandoned;
  /// Whether one of them has since had a valid result. The turns are then taken again.
  bool m_has_found_footing = false;

  // Of the turn at hand.
  std::size_t m_turn = 0;
  /// How many results it has read.
  std::size_t m_read = 0;
  Ranking m_scored;
  /// Parts to try before the sweep's own.
  Ranking m_again;
  /// The parts that have failed in a setting without a base.
  std::map<Company::Setting, std::vector<PointIndex>> m_doubtful;
};

}  // namespace

std::unique_ptr<Strategy> grouped_search(const std::string& strategy, const SearchContext& context,
                                         std::vector<ParameterGroup> groups, bool by_stage) {
  return std::make_unique<GroupedSearch>(strategy, context, std::move(groups), by_stage);
}

}  // namespace portune::orchestrator
