#include "analysis/stored_goals.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include "analysis/versions.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "core/results/counter_columns.hpp"

namespace portune::analysis {
namespace {

/// For each session, whether it was the problem's and its goal is a wanted one.
std::vector<bool> sessions_where(const Run& run, ProblemId problem,
                                 const std::function<bool(const Goal&)>& is_wanted) {
  std::vector<bool> wanted(run.sessions().size());
  for (SessionId session = 0; session < wanted.size(); ++session) {
    wanted[session] =
        run.sessions()[session].problem == problem && is_wanted(goal_of(run, session));
  }
  return wanted;
}

/// Without derived metrics.
Goal recorded_goal(const Run& run, SessionId session) {
  const auto record = std::ranges::find(run.goals(), session, &GoalRecord::session);
  return record != run.goals().end() ? Goal(record->objective, record->limits) : Goal();
}

}  // namespace

Goal goal_for(const Run& run, ProblemId problem, const Goal& goal) {
  const std::span<const MetricDefinition> own = goal.derived().definitions();
  return goal.with(own.empty() ? metrics_for(run, problem)
                               : metrics_for(run, problem, {own.begin(), own.end()}));
}

Goal goal_of(const Run& run, SessionId session) {
  const Goal goal = recorded_goal(run, session);
  const auto own = std::ranges::find_if(run.metrics(), [&](const MetricsRecord& record) {
    return record.session == session && !record.added_later;
  });
  return goal.is_plain() || own == run.metrics().end()
             ? goal
             : goal.with(metrics_for(run, run.sessions()[session].problem, own->definitions));
}

Goal latest_goal(const Run& run, ProblemId problem) {
  return goal_for(run, problem, recorded_goal(run, latest_session_id(run, problem)));
}

std::vector<bool> sessions_with(const Run& run, ProblemId problem, const Goal& goal) {
  return sessions_where(run, problem, [&](const Goal& held) { return held == goal; });
}

std::vector<bool> sessions_ranking_like(const Run& run, ProblemId problem, const Goal& goal) {
  return sessions_where(run, problem, [&](const Goal& held) { return held.ranks_like(goal); });
}

std::vector<std::string> metrics_of(const Run& run) {
  std::set<std::string> counters;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    for (const CounterColumn& column : all_counters(run, problem)) {
      counters.insert(column.name);
    }
    for (const std::string& name : metrics_for(run, problem).names()) {
      counters.insert(name);
    }
  }
  std::vector<std::string> names = time_metrics();
  names.insert(names.end(), counters.begin(), counters.end());
  return names;
}

}  // namespace portune::analysis
