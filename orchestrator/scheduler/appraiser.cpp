#include "orchestrator/scheduler/appraiser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/cost_model.hpp"

namespace portune::orchestrator {
namespace {

/// Each costs two readings in every round.
constexpr std::size_t most_metered_finalists = 3;
/// Exceeding a limit by 1% costs about as much as being this many percent worse.
constexpr double penalty_exponent = 4;
/// A time or an energy from the search may be off by this share.
constexpr double search_noise = 0.02;

bool has_noisy_limit(const analysis::Goal& goal) {
  return std::ranges::any_of(goal.limits(), [&](const analysis::Limit& limit) {
    return std::ranges::any_of(goal.derived().sources_of(limit.metric).measured,
                               [](const std::string& name) {
                                 return analysis::is_metered(name) || analysis::is_timed(name);
                               });
  });
}

}  // namespace

Appraiser::Appraiser(const Space& space, const SearchPlan& plan)
    : m_space(space),
      m_goal(plan.goal),
      m_work(plan.work),
      m_leaderboard(plan.default_configuration,
                    plan.needs_meter() ? most_metered_finalists : Leaderboard::usual_finalists) {
  // A metric may have any offset.
  if (m_goal.derived().defines(m_goal.objective())) {
    m_leaderboard.distrust_ratios();
  }
  if (plan.needs_meter()) {
    m_meter_queue.emplace(space, m_goal, plan.meter_all);
    // The gain is measured against it.
    if (const std::optional<PointIndex> point = space.find(plan.default_configuration)) {
      m_meter_queue->insist_on(*point);
    }
  }
}

std::vector<Trial> Appraiser::record(const Values& configuration, std::uint32_t round,
                                     const Measurement& measurement) {
  const bool valid = measurement.status == Status::ok && std::isfinite(measurement.time_ms);
  Figures figures;
  if (valid) {
    figures = m_goal.figures_in(configuration, measurement);
    figures.merge(m_known[configuration]);
    m_goal.derived().evaluate(configuration, figures);
    m_known[configuration] = figures;
  }
  const std::optional<analysis::Merit> merit = m_goal.merit_of(figures);
  m_leaderboard.record(
      configuration, round,
      merit && merit->meets_limits() ? std::optional(merit->objective) : std::nullopt);
  if (merit && !merit->meets_limits() && merit->excess <= search_noise && round == 0 &&
      has_noisy_limit(m_goal)) {
    m_leaderboard.appeal(configuration, merit->objective);
  }

  const std::optional<PointIndex> point = m_space.find(configuration);
  if (!point) {
    return {};
  }
  std::vector<Trial> decided;
  if (!m_meter_queue || !valid || merit || figures.contains(metric::energy)) {
    decided.push_back({*point, cost_of(merit)});
  }
  if (m_meter_queue && !valid) {
    m_meter_queue->forget(*point);
  } else if (m_meter_queue) {
    for (const auto& [other, estimated] :
         m_meter_queue->record(*point, figures, model(configuration, measurement))) {
      decided.push_back({other, cost_of(m_goal.merit_of(estimated))});
    }
  }
  return decided;
}

double Appraiser::time_to_beat() const {
  const std::span<const Leaderboard::Entry> best = m_leaderboard.entries();
  return m_goal.follows_timer() && !best.empty()
             ? m_known.at(best.front().configuration).at(metric::of(m_goal.timer()).median)
             : std::numeric_limits<double>::infinity();
}

MeterQueue::Modelled Appraiser::model(const Values& configuration,
                                      const Measurement& measurement) const {
  std::vector<Counter> counters = measurement.counters;
  if (const auto counts = m_counts.find(configuration); counts != m_counts.end()) {
    merge_counters(counters, counts->second);
  }
  const std::optional<double> power_w =
      analysis::estimate_power_w(m_attributes, m_work, counters, measurement.time_ms);
  return {power_w.value_or(1), power_w && analysis::has_counts(counters)};
}

// What breaks a limit never looks better than the best that meets them all, or a search would dwell
// beyond the limit. Yet it looks better the nearer it comes, which leads a search back.
std::optional<double> Appraiser::cost_of(const std::optional<analysis::Merit>& merit) const {
  if (!merit) {
    return std::nullopt;
  }
  const double cost = m_goal.cost_of(merit->objective);
  if (merit->meets_limits()) {
    return cost;
  }
  const std::span<const Leaderboard::Entry> allowed = m_leaderboard.entries();
  const double overshoot = 1 + merit->excess;
  return std::max(cost * std::pow(overshoot, penalty_exponent),
                  allowed.empty() ? 0 : m_goal.cost_of(allowed.front().cost) * overshoot);
}

}  // namespace portune::orchestrator
