#include "orchestrator/scheduler/search.hpp"

#include <algorithm>
#include <utility>

#include "core/counters/stage_times.hpp"
#include "orchestrator/scheduler/appraiser.hpp"
#include "orchestrator/strategies/grouped/grouped_search.hpp"

namespace portune::orchestrator {
namespace {

bool needs_appraiser(const SearchPlan& plan) { return !plan.goal.is_plain() || plan.needs_meter(); }

bool needs_precise_kernel_times(const analysis::Goal& goal) {
  // Whatever could win by its energy is timed precisely when that is read.
  return !goal.has_metered_objective() &&
         std::ranges::any_of(goal.inputs(), [](const std::string& name) {
           return analysis::is_timed(name) && name != metric::wall && name != metric::end_to_end;
         });
}

std::unique_ptr<Strategy> strategy_for(const SearchPlan& plan, const SearchContext& context) {
  std::vector<ParameterGroup> groups = separate_groups(context.space, plan);
  return groups.empty()
             ? make_strategy(plan.strategy, context)
             : grouped_search(plan.strategy, context, std::move(groups), !needs_appraiser(plan));
}

/// Empty unless it has them all.
std::vector<double> times_of(std::span<const PipelineStage> stages,
                             const Measurement& measurement) {
  std::vector<double> times_ms;
  for (const PipelineStage& stage : stages) {
    const std::optional<double> time_ms =
        value_of(measurement.counters, stage_time_name(stage.name));
    if (!time_ms) {
      return {};
    }
    times_ms.push_back(*time_ms);
  }
  return times_ms;
}

}  // namespace

std::vector<ParameterGroup> separate_groups(const Space& space, const SearchPlan& plan) {
  return plan.joint ? std::vector<ParameterGroup>() : independent_groups(space);
}

Search::Search(const Space& space, const SearchPlan& plan)
    : m_space(space),
      m_trials(space.size()),
      m_priors(plan.priors),
      m_strategy(strategy_for(plan, {space, m_trials, m_elsewhere, plan.seed, plan.budget})),
      m_target(std::min(plan.budget.value_or(space.size()), space.size())),
      m_finals(plan.finals),
      m_compile_costs(space.parameters()),
      m_fastest(plan.default_configuration) {
  if (needs_appraiser(plan)) {
    m_appraiser = std::make_unique<Appraiser>(space, plan);
    m_meter_queue = m_appraiser->meter_queue();
  }
  if (m_meter_queue != nullptr && !adapts()) {
    m_meter_queue->defer();
  }
  for (const auto& prior : m_priors) {
    m_elsewhere.push_back(prior.get());
  }
  start_with(std::span(&plan.default_configuration, 1));
}

Search::~Search() = default;

void Search::calibrate(std::span<const Counter> attributes,
                       std::map<Values, std::vector<Counter>> counts) {
  if (m_appraiser) {
    m_appraiser->calibrate(attributes, std::move(counts));
  }
}

void Search::start_with(std::span<const Values> configurations) {
  for (const Values& configuration : configurations) {
    if (const std::optional<PointIndex> point = m_space.find(configuration);
        point && std::ranges::count(m_openers, *point) == 0) {
      m_openers.push_back(*point);
    }
  }
}

void Search::exclude(std::vector<bool> excluded) {
  for (const PointIndex point : m_openers) {
    excluded[point] = false;
  }
  m_trials.exclude(std::move(excluded));
  m_target = std::min(m_target, m_trials.taken() + m_trials.untaken());
}

void Search::measure_again(std::vector<PointIndex> points) {
  for (const PointIndex point : points) {
    if (!m_trials.is_taken(point)) {
      m_trials.launch(point);
    }
  }
  m_again = std::move(points);
}

void Search::hold_heat(std::vector<Values> lineup) {
  m_openers.clear();
  start_with(lineup);
  std::erase_if(m_openers, [&](PointIndex point) { return m_trials.is_taken(point); });
  m_target = m_trials.taken() + m_openers.size();
  m_lineup = std::move(lineup);
}

std::optional<PointIndex> Search::next(std::size_t width) {
  if (!m_stopped && !m_again.empty()) {
    const PointIndex point = m_again.back();
    m_again.pop_back();
    return point;
  }
  // Timing outruns the meter, and the strategy would not hear of just its best proposals.
  if (m_stopped || (adapts() && m_unappraised.size() > width / 2)) {
    return std::nullopt;
  }
  constexpr std::size_t stretch_widths = 4;
  if (!m_strategy->adapts() && m_trials.taken() + stretch_widths * width >= m_target &&
      m_last_stretch.empty() && m_compile_costs.examples() > width / 2) {
    plan_last_stretch();
  }
  if (m_last_stretch.empty()) {
    return propose();
  }
  const PointIndex point = m_last_stretch.back();
  m_last_stretch.pop_back();
  return point;
}

std::optional<PointIndex> Search::next_reading(std::size_t most) {
  return m_meter_queue != nullptr ? m_meter_queue->take(most) : std::nullopt;
}

bool Search::begin_last_readings() {
  return m_meter_queue != nullptr && m_meter_queue->reconsider();
}

void Search::stop() {
  m_stopped = true;
  if (m_meter_queue != nullptr) {
    m_meter_queue->hurry();
  }
}

std::string Search::reason_to_stop() const {
  return m_trials.taken() < m_target && !m_stopped ? m_strategy->reason_to_stop() : "";
}

std::uint64_t Search::target() const {
  return std::min(m_target, std::max(m_strategy->horizon().value_or(m_target), m_trials.taken()));
}

void Search::record(const Values& configuration, std::uint32_t round,
                    const Measurement& measurement) {
  const std::optional<double> time_ms =
      measurement.status == Status::ok ? std::optional(measurement.time_ms) : std::nullopt;
  m_fastest.record(configuration, round, time_ms);
  if (m_lineup && (round > 0 || !time_ms)) {
    std::erase(*m_lineup, configuration);
  }
  const std::optional<PointIndex> point = m_space.find(configuration);
  if (point && round > 0) {
    m_raced.insert(*point);
  }
  if (point && m_trials.result_of(*point) == nullptr) {
    m_suspects.erase(*point);
    m_failed += time_ms ? 0U : 1U;
    if (m_appraiser) {
      m_trials.launch(*point);
      m_unappraised.insert(*point);
    } else {
      tell({*point, time_ms, times_of(m_space.definition().stages, measurement)});
    }
  }
  if (m_appraiser) {
    for (const Trial& trial : m_appraiser->record(configuration, round, measurement)) {
      m_unappraised.erase(trial.point);
      tell(trial);
    }
  }
}

void Search::record(const Values& configuration, std::uint32_t round,
                    std::optional<double> time_ms) {
  record(
      configuration, round,
      time_ms ? Measurement{.time_ms = *time_ms} : Measurement{.status = Status::runtime_failed});
}

void Search::skip_round(std::uint32_t round) {
  (m_appraiser ? m_appraiser->leaderboard() : m_fastest).skip_round(round);
}

void Search::record_compile_time(const Values& configuration, double compile_ms) {
  if (const std::optional<PointIndex> point = m_space.find(configuration);
      point && compile_ms > 0) {
    m_compile_costs.learn(m_space.positions_at(*point), compile_ms);
  }
}

void Search::record_fatal_attempt(PointIndex point) {
  if (m_trials.result_of(point) == nullptr && !m_unappraised.contains(point)) {
    m_trials.launch(point);
    ++m_suspects[point];
  }
}

std::optional<Search::Suspect> Search::next_suspect() const {
  // Those that were only bystanders have fewer attempts, and go first.
  const auto least =
      std::ranges::min_element(m_suspects, {}, [](const auto& entry) { return entry.second; });
  if (m_stopped || least == m_suspects.end()) {
    return std::nullopt;
  }
  return Suspect{least->first, least->second};
}

const Leaderboard& Search::leaderboard() const {
  return m_appraiser ? m_appraiser->leaderboard() : m_fastest;
}

worker::TimesToBeat Search::to_beat() const {
  worker::TimesToBeat times{.host_ms = 0};
  if (!m_appraiser || !needs_precise_kernel_times(m_appraiser->goal())) {
    if (!m_fastest.entries().empty()) {
      times.kernels_ms = m_fastest.entries().front().cost;
    }
  } else if (m_appraiser->goal().timer() == Timer::kernels) {
    times.kernels_ms = m_appraiser->time_to_beat();
  }
  if (m_appraiser && m_appraiser->goal().timer() != Timer::kernels) {
    times.host_ms = m_appraiser->time_to_beat();
  }
  return times;
}

std::vector<Values> Search::next_race() const {
  if (m_lineup) {
    return *m_lineup;
  }
  std::vector<Values> race = m_finals ? leaderboard().next_race() : std::vector<Values>{};
  // Under a goal, the strategy goes by the same costs as the leaderboard.
  if (const std::optional<PointIndex> favourite = m_strategy->favourite();
      favourite && !race.empty() && !m_appraiser && !m_raced.contains(*favourite) &&
      std::ranges::count(race, m_space.at(*favourite)) == 0) {
    race.push_back(m_space.at(*favourite));
  }
  return race;
}

std::optional<PointIndex> Search::propose() {
  if (m_trials.taken() >= m_target) {
    return std::nullopt;
  }
  std::erase_if(m_openers, [&](PointIndex point) { return m_trials.is_taken(point); });
  const std::optional<PointIndex> point = m_openers.empty() ? m_strategy->ask() : m_openers.front();
  if (point) {
    m_trials.launch(*point);
  }
  return point;
}

void Search::tell(const Trial& trial) {
  if (m_trials.settle(trial)) {
    m_strategy->tell(trial);
  }
}

// Compile times differ by a factor of fifty within one space, and a slow one that is left for the
// end keeps one core busy and all the others idle.
void Search::plan_last_stretch() {
  std::vector<std::pair<double, PointIndex>> scored;
  while (const std::optional<PointIndex> point = propose()) {
    scored.emplace_back(m_compile_costs.score(m_space.positions_at(*point)), *point);
  }
  std::ranges::sort(scored);
  for (const auto& [score, point] : scored) {
    m_last_stretch.push_back(point);
  }
}

}  // namespace portune::orchestrator
