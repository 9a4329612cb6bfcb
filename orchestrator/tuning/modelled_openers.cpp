#include "orchestrator/tuning/modelled_openers.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/cost_model.hpp"
#include "analysis/history.hpp"
#include "orchestrator/strategies/strategy.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

constexpr std::uint64_t most_openers = 8;
/// The strategy keeps the rest, in case the model is wrong.
constexpr std::uint64_t budget_per_opener = 4;

std::optional<analysis::Merit> modelled_merit(const analysis::Goal& goal,
                                              const Values& configuration,
                                              std::span<const Counter> attributes,
                                              std::uint32_t units,
                                              std::span<const Counter> counters) {
  const std::optional<double> time_ms = analysis::estimate_time_ms(attributes, units, counters);
  if (!time_ms) {
    return std::nullopt;
  }
  Figures figures{{metric::time, *time_ms}};
  if (const auto power_w = analysis::estimate_power_w(attributes, {}, counters, *time_ms)) {
    figures[metric::power] = *power_w;
    figures[metric::energy] = *power_w * *time_ms / 1e3;
  }
  goal.derived().evaluate(configuration, figures);
  return goal.merit_of(figures);
}

// Those that the class has tried stay in the ranking, so that a resumed search finds no new ones.
std::vector<Values> openers_for(const PlannedDevice& device, const TuningPlan& plan, const Run& run,
                                ProblemId problem) {
  const DeviceClass& device_class = device.placed.info.device_class;
  const std::optional<ClassId> own = analysis::find_class(run, device_class);
  std::span<const Counter> attributes = device.examination.attributes;
  if (attributes.empty() && own) {
    attributes = run.attributes_of(*own);
  }
  if (device.placed.info.is_cpu() || attributes.empty()) {
    return {};
  }

  const analysis::CumulativeResults results(run, problem);
  std::map<Values, analysis::Merit> merits;
  for (const ClassId other : analysis::classes_of(run, problem)) {
    for (const Row row : analysis::current_rows(run, problem, other)) {
      if (other == own || run.status(row) != Status::ok ||
          !plan.space.find(run.configuration(row))) {
        continue;
      }
      if (const auto merit = modelled_merit(plan.search.goal, run.configuration(row), attributes,
                                            device_class.compute_units,
                                            analysis::for_any_class(results.at(row).counters))) {
        merits.emplace(run.configuration(row), *merit);
      }
    }
  }
  std::vector<Values> openers;
  openers.reserve(merits.size());
  for (const auto& [configuration, merit] : merits) {
    openers.push_back(configuration);
  }
  std::ranges::stable_sort(openers, {}, [&](const Values& values) { return merits.at(values); });
  const std::uint64_t budget = plan.search.budget.value_or(plan.space.size());
  openers.resize(std::min({openers.size(), most_openers, budget / budget_per_opener}));
  return openers;
}

}  // namespace

std::vector<std::vector<Values>> modelled_openers(const TuningPlan& plan, const Run& run,
                                                  std::span<const PlannedDevice> devices) {
  const std::optional<ProblemId> problem = find_version(run, plan.problem);
  const bool advises = problem && !run.counts().empty() && uses_priors(plan.search.strategy);
  std::vector<std::vector<Values>> openers;
  for (const DeviceClass& device_class : classes_in(devices)) {
    openers.push_back(advises ? openers_for(first_of(devices, device_class), plan, run, *problem)
                              : std::vector<Values>());
  }
  return openers;
}

}  // namespace portune::orchestrator
