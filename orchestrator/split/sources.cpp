#include "orchestrator/split/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/balance/costs.hpp"
#include "core/error.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "store/data.hpp"
#include "store/merge.hpp"
#include "store/model_file.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

Run read_tuned(std::span<const std::string> paths, const std::string& problem, const Notify& note) {
  std::vector<Run> runs;
  for (const std::string& path : paths) {
    if (store::is_model_file(path)) {
      throw InputError(fmt::format("--tuned {}: this is a model; give it to --model", path));
    }
    store::DataFile file = store::read_data_file(path, {.problem = problem});
    std::ranges::for_each(file.notes, note);
    runs.push_back(std::move(file.run));
  }
  if (runs.size() == 1) {
    return std::move(runs.front());
  }
  std::vector<const Run*> all(runs.size());
  std::ranges::transform(runs, all.begin(), [](const Run& run) { return &run; });
  return store::merge(all).run;
}

bool was_tuned_padded(const Run& run, const std::string& source,
                      const ProblemDescription& problem) {
  try {
    const ProblemId version = analysis::balance::tuned_version(run, problem.name, problem.sizes);
    return std::ranges::count(run.problems()[version].parameters, padding_parameter) > 0;
  } catch (const InputError& error) {
    throw InputError(fmt::format("--tuned {}: {}", source, error.what()));
  }
}

}  // namespace

SplitSources read_sources(const SplitOptions& options, const Notify& note) {
  ProblemBundle bundle = worker::gather_problem(with_pinned_variant(options.problem, options.pins));
  ProblemDescription description = worker::describe_problem(bundle);
  if (description.program) {
    throw InputError(options.problem.name +
                     ": a program can be tuned, but not split across devices");
  }
  const std::string source = fmt::format("{}", fmt::join(options.tuned, ", "));
  std::optional<Run> run;
  if (!options.tuned.empty()) {
    run = read_tuned(options.tuned, description.name, note);
    if (was_tuned_padded(*run, source, description)) {
      bundle.padded = true;
      description = worker::describe_problem(bundle);
    }
  }
  const TuneOptions tuning{
      .problem = options.problem.name, .pins = options.pins, .measuring = options.measuring};
  SplitSources sources{plan_tuning(tuning, std::move(bundle), description)};
  std::ranges::for_each(sources.problem.notes, note);
  if (run) {
    sources.tuned.emplace(std::move(*run), source, sources.problem);
  }
  if (options.model) {
    sources.model.emplace(store::read_models(*options.model));
  }
  return sources;
}

}  // namespace portune::orchestrator
