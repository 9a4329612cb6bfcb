#include "analysis/report/convergence.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/history.hpp"
#include "analysis/score.hpp"

namespace portune::analysis::report {

std::size_t Convergence::tried_until_within(double tolerance) const {
  const double limit = worsened(improvements.back().value, 1 + tolerance);
  return std::ranges::lower_bound(improvements, limit, std::greater(), &Improvement::value)->tried;
}

Convergence convergence(const Run& run, ProblemId problem, ClassId device_class, const Goal& goal) {
  std::vector<History> searched = allowed_histories(run, problem, device_class);
  std::erase_if(searched, [](const History& history) { return !history.last_search; });
  // Counters may have been read later than the search's time, and are slow to gather.
  const auto later =
      goal.is_plain() ? std::nullopt : std::optional(CumulativeResults(run, problem));
  const auto value_in = [&](const History& history) {
    if (!later) {
      return run.time_ms(*history.last_search);
    }
    const std::optional<Merit> merit = goal.merit_of(
        goal.figures_in(run.configuration(history.current), later->at(history.current)));
    return merit && merit->meets_limits() ? merit->objective : unmeasured;
  };
  Convergence result;
  for (const History& history : searched) {
    ++result.tried;
    const double value = value_in(history);
    if (run.status(history.current) == Status::ok && std::isfinite(value) &&
        (result.improvements.empty() || value < result.improvements.back().value)) {
      result.improvements.push_back({result.tried, value});
    }
  }
  return result;
}

}  // namespace portune::analysis::report
