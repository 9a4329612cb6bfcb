#include "orchestrator/tuning/goal_plan.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "core/counters/stage_times.hpp"
#include "core/error.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "store/data.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {
namespace {

/// Either flag replaces the whole of the file's goal.
analysis::Goal requested_goal(const TuneOptions& options, const SearchHints& hints) {
  if (options.objective || !options.limits.empty()) {
    return {options.objective, options.limits};
  }
  try {
    return {hints.objective, hints.limits};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: Objective or Limits: {}", options.problem, error.what()));
  }
}

/// The stored ones give way to the file's, and those to the flags'.
DerivedMetrics plan_metrics(TuningPlan& plan, const TuneOptions& options,
                            const ProblemDescription& description) {
  const auto stored = options.stored_metrics.find(description.name);
  std::vector<MetricDefinition> all =
      stored != options.stored_metrics.end() ? stored->second : std::vector<MetricDefinition>();
  for (const auto& given : {description.hints.metrics, parse_metrics(options.metrics)}) {
    for (const MetricDefinition& definition : given) {
      require_withdrawable(definition, all);
      plan.given_metrics.push_back(definition.name);
    }
    redefine(all, given);
  }
  DerivedMetrics metrics(std::move(all), plan.problem, description.space.constants);
  for (const std::string& name : plan.given_metrics) {
    metrics.require_sound(name, plan.search.default_configuration);
  }
  return metrics;
}

std::vector<std::string> own_counters_of(const ProblemDescription& description) {
  std::vector<std::string> names =
      description.program ? description.program->counters : std::vector<std::string>();
  for (const PipelineStage& stage : description.space.stages) {
    names.push_back(stage_time_name(stage.name));
  }
  return names;
}

}  // namespace

void recall_metrics(TuneOptions& options, const SearchHints& hints) {
  const bool may_refer = options.objective || !options.limits.empty() || !options.metrics.empty() ||
                         hints.objective || !hints.limits.empty() || !hints.metrics.empty();
  if (!may_refer || !store::is_hdf5(options.output)) {
    return;
  }
  const Run run = store::read_run(options.output);
  for (const MetricsRecord& record : run.metrics()) {
    const ProblemRecord& problem = run.problems()[run.sessions()[record.session].problem];
    redefine(options.stored_metrics[problem.name], record.definitions);
  }
}

void plan_goal(TuningPlan& plan, const TuneOptions& options,
               const ProblemDescription& description) {
  const analysis::Goal requested = requested_goal(options, description.hints);
  try {
    plan.search.goal = requested.with(plan_metrics(plan, options, description));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", options.problem, error.what()));
  }
  plan.own_counters = own_counters_of(description);

  const analysis::Goal& goal = plan.search.goal;
  worker::MeasuringSettings& settings = plan.briefing.settings;
  settings.timer = goal.timer();
  settings.fastest_wins = goal.follows_timer() && goal.limits().empty();
  settings.end_to_end =
      goal.timer() == Timer::end_to_end || read_by_metrics(plan).contains(metric::end_to_end);
  if (settings.end_to_end && description.program) {
    throw InputError(fmt::format("{}: a program has no {}, but {} times the whole of its run",
                                 options.problem, metric::end_to_end, metric::wall));
  }
  if (std::optional<std::string> caution = goal.caution(plan.search.default_configuration)) {
    plan.notes.push_back(std::move(*caution));
  }
}

std::set<std::string> read_by_metrics(const TuningPlan& plan) {
  const DerivedMetrics& derived = plan.search.goal.derived();
  DerivedMetrics::Sources sources;
  for (const auto& names : {plan.given_metrics, plan.search.goal.metrics()}) {
    for (const std::string& name : names) {
      if (derived.defines(name)) {
        sources.add(derived.sources_of(name));
      }
    }
  }
  return sources.measured;
}

}  // namespace portune::orchestrator
