#include "orchestrator/tuning/priors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/history.hpp"
#include "core/sizes/variants.hpp"
#include "orchestrator/strategies/prior.hpp"
#include "orchestrator/tuning/resume.hpp"
#include "store/data.hpp"

namespace portune::orchestrator {
namespace {

/// Returns the note.
std::string add(TuningPlan& plan, const Priors& priors, const std::string& source) {
  std::size_t results = 0;
  for (const auto& prior : priors) {
    results += prior->results().size();
    plan.search.priors.push_back(prior);
  }
  return fmt::format("the search learns from {} earlier result{} in {}", results,
                     results == 1 ? "" : "s", source);
}

}  // namespace

std::vector<std::string> add_prior_files(TuningPlan& plan, std::span<const std::string> paths) {
  if (!paths.empty()) {
    require_use_of_priors(plan.search.strategy, "--prior");
  }
  std::vector<std::string> notes;
  for (const std::string& path : paths) {
    const Priors priors = priors_in(plan.space, store::read_data(path), plan.search.goal);
    notes.push_back(priors.empty() ? note_on_unrelated_prior(plan.space, path)
                                   : add(plan, priors, path));
  }
  return notes;
}

std::vector<std::string> add_stale_results(TuningPlan& plan, const Run& run,
                                           std::span<const DeviceClass> classes) {
  if (!uses_priors(plan.search.strategy) || plan.alone) {
    return {};
  }
  const std::optional<ProblemId> current = find_version(run, plan.problem);
  const Priors priors =
      priors_in(plan.space, run, plan.search.goal, [&](ProblemId problem, ClassId id) {
        return family_name(run.problems()[problem]) == family_name(plan.problem) &&
               (problem != current || std::ranges::count(classes, run.classes()[id]) == 0);
      });
  return priors.empty() ? std::vector<std::string>()
                        : std::vector{add(plan, priors, "the output file")};
}

void add_results_by_name(TuningPlan& plan, const Run& run) {
  const std::optional<ProblemId> problem = analysis::current_version(run, plan.problem.name);
  if (!problem || !uses_priors(plan.search.strategy)) {
    return;
  }
  const auto is_current = [&](ProblemId version, ClassId /*any*/) { return version == problem; };
  std::ranges::move(priors_in(plan.space, run, plan.search.goal, is_current),
                    std::back_inserter(plan.search.priors));
}

}  // namespace portune::orchestrator
