#include "analysis/judge.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/heats.hpp"
#include "analysis/stored_goals.hpp"

namespace portune::analysis {
namespace {

std::optional<Interval> interval_of(const Run& run, Row row) {
  if (is_heat(run, row)) {
    std::vector<double> times_ms;
    for (const Row heat : heats_like(run, row)) {
      times_ms.push_back(run.time_ms(heat));
    }
    if (times_ms.size() > 1) {
      return median_interval(times_ms);
    }
  }
  // Another tool's time may be a mean, of which the median's interval says nothing.
  if (const std::span<const double> samples = run.samples_ms(row); !samples.empty()) {
    if (const Interval interval = median_interval(samples);
        interval.low <= run.time_ms(row) && run.time_ms(row) <= interval.high) {
      return interval;
    }
  }
  return std::nullopt;
}

std::optional<Interval> host_interval_of(const Run& run, Row row, Timer timer) {
  const std::vector<Counter> counters = run.result(row).measurement.counters;
  const std::optional<double> low = value_of(counters, metric::of(timer).low);
  const std::optional<double> high = value_of(counters, metric::of(timer).high);
  return low && high ? std::optional(Interval{*low, *high}) : std::nullopt;
}

}  // namespace

Judge::Judge(const Run& run, ProblemId problem, const Goal& goal)
    : m_run(run),
      m_goal(goal_for(run, problem, goal)),
      m_has_readings(
          std::ranges::any_of(run.results(problem).counters, is_metered, &CounterColumn::name)) {
  if (!m_goal.is_plain() || !m_goal.derived().definitions().empty() || m_has_readings) {
    m_results.emplace(run, problem);
  }
}

bool Judge::is_valid(Row row) const {
  return m_run.status(row) == Status::ok && std::isfinite(m_run.time_ms(row));
}

bool Judge::has_reading(Row row) const {
  return m_has_readings && is_valid(row) && figures(row).contains(metric::energy);
}

std::optional<Merit> Judge::merit(Row row) const {
  if (!is_valid(row)) {
    return std::nullopt;
  }
  return m_goal.is_plain() ? Merit{.objective = m_run.time_ms(row)} : m_goal.merit_of(figures(row));
}

std::optional<double> Judge::score(Row row) const {
  const std::optional<Merit> known = merit(row);
  return known && known->meets_limits() ? std::optional(known->objective) : std::nullopt;
}

Timing Judge::timing(Row row) const {
  Timing timing{row, m_run.time_ms(row), interval_of(m_run, row), figures(row)};
  timing.objective_interval = objective_interval(timing);
  return timing;
}

std::optional<Interval> Judge::objective_interval(const Timing& timing) const {
  const std::string& objective = m_goal.objective();
  if (objective == metric::time) {
    return timing.interval_ms;
  }
  const std::set<std::string> inputs = m_goal.derived().sources_of(objective).measured;
  const std::optional<Interval> times = m_goal.timer() == Timer::kernels
                                            ? timing.interval_ms
                                            : host_interval_of(m_run, timing.row, m_goal.timer());
  if (inputs != std::set<std::string>{metric::of(m_goal.timer()).median} || !times) {
    return std::nullopt;
  }
  std::vector<double> ends;
  for (const double time_ms : {times->low, times->high}) {
    Figures figures{{*inputs.begin(), time_ms}};
    m_goal.derived().evaluate(m_run.configuration(timing.row), figures);
    if (!figures.contains(objective)) {
      return std::nullopt;
    }
    ends.push_back(figures.at(objective));
  }
  const auto [low, high] = std::ranges::minmax(ends);
  const auto value = timing.figures.find(objective);
  const bool holds = value != timing.figures.end() && low <= value->second && value->second <= high;
  return holds ? std::optional(Interval{low, high}) : std::nullopt;
}

Figures Judge::figures(Row row) const {
  return m_results ? m_goal.figures_in(m_run.configuration(row), m_results->at(row))
                   : Figures{{metric::time, m_run.time_ms(row)}};
}

}  // namespace portune::analysis
