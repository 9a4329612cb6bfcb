#include "analysis/goal_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "analysis/stored_goals.hpp"
#include "analysis/versions.hpp"
#include "core/error.hpp"

namespace portune::analysis {

void require_measurable(const Goal& goal, std::span<const std::string> known,
                        std::span<const std::string> parameters, std::string_view holder) {
  for (const std::string& name : goal.metrics()) {
    if (std::ranges::count(parameters, name) > 0 && std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format(
          "{0}: '{1}' is a parameter, not a measurement; --metric 'cost={1}' makes a metric of it",
          name == goal.objective() ? "--objective" : "--limit", name));
    }
  }
  goal.require_metrics(known, holder);
}

void require_measurable(const Goal& goal, const Run& run, std::string_view path) {
  std::vector<std::string> parameters;
  for (const ProblemRecord& problem : run.problems()) {
    parameters.insert(parameters.end(), problem.parameters.begin(), problem.parameters.end());
  }
  require_measurable(goal, metrics_of(run), parameters, path);
}

void require_metrics_of_stored_goals(const Run& run, std::string_view path) {
  for (const ProblemId current : current_versions(run)) {
    const Goal goal = latest_goal(run, current);
    for (const auto& [name, expression] : goal.derived().definitions()) {
      if (expression.empty() && goal.inputs().contains(name)) {
        throw InputError(fmt::format(
            "{}: the metric '{}' cannot be withdrawn, since the stored goal ({}) depends on it",
            path, name, goal.text()));
      }
    }
  }
}

}  // namespace portune::analysis
