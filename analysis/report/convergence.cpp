#include "analysis/report/convergence.hpp"

#include <algorithm>

#include "analysis/history.hpp"

namespace portune::analysis::report {

std::size_t Convergence::tried_until_within(double tolerance) const {
  const double limit_ms = improvements.back().time_ms * (1 + tolerance);
  return std::ranges::lower_bound(improvements, limit_ms, std::greater(), &Improvement::time_ms)
      ->tried;
}

Convergence convergence(const Run& run, ProblemId problem, ClassId device_class) {
  std::vector<History> searched = allowed_histories(run, problem, device_class);
  std::erase_if(searched, [](const History& history) { return !history.last_search; });
  Convergence result;
  for (const History& history : searched) {
    ++result.tried;
    const double time_ms = run.time_ms(*history.last_search);
    if (run.status(history.current) == Status::ok && time_ms > 0 &&
        (result.improvements.empty() || time_ms < result.improvements.back().time_ms)) {
      result.improvements.push_back({result.tried, time_ms});
    }
  }
  return result;
}

}  // namespace portune::analysis::report
