#include "orchestrator/tuning/size_plan.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "analysis/balance/versions.hpp"
#include "analysis/history.hpp"
#include "orchestrator/strategies/prior.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

/// Each costs the search a model, and the nearest say most.
constexpr std::size_t most_prior_sizes = 3;
/// How many of the other sizes' configurations a search may draw on.
constexpr std::size_t most_favourites = 128;
constexpr std::uint64_t openers_when_exploring = 32;
constexpr std::uint64_t budget_when_sampling = 64;
constexpr std::size_t most_sampled_configurations = 5000;

/// The problem's own versions and its other variants: first those of its code, then the nearer.
std::vector<analysis::balance::TunedVersion> kin_by_nearness(const ProblemRecord& problem,
                                                             const Experience& experience,
                                                             const Run& run) {
  auto kin = analysis::balance::versions_by_nearness(run, problem);
  for (const ProblemId id : experience.teachers()) {
    if (run.problems()[id].name != problem.name) {
      kin.push_back({id});
    }
  }
  std::vector<double> distances(run.problems().size());
  for (const auto& version : kin) {
    distances[version.id] = problem_distance(run.problems()[version.id], problem);
  }
  std::ranges::stable_sort(kin, {}, [&](const auto& version) {
    return std::pair(!version.changes.empty(), distances[version.id]);
  });
  return kin;
}

void add_nearest_sizes(TuningPlan& plan, const Experience& experience, const Run& run,
                       std::span<const DeviceClass> classes) {
  const std::optional<ProblemId> current = find_version(run, plan.problem);
  std::size_t heard = 0;
  for (const auto& version : kin_by_nearness(plan.problem, experience, run)) {
    const std::size_t before = plan.search.priors.size();
    for (const ClassId id : analysis::classes_of(run, version.id)) {
      if (version.id == current && std::ranges::count(classes, run.classes()[id]) > 0) {
        continue;
      }
      if (auto prior = prior_for(plan.space, run, analysis::current_rows(run, version.id, id),
                                 plan.search.goal)) {
        // A strategy trusts the last most.
        plan.search.priors.insert(plan.search.priors.begin(), std::move(prior));
      }
    }
    if (plan.search.priors.size() > before && ++heard == most_prior_sizes) {
      return;
    }
  }
}

/// Adds it, and what differs from it in one parameter that needs no build.
void add_launch_variants(const Space& space, const Values& favourite, std::set<Values>& listed) {
  listed.insert(favourite);
  for (std::size_t i = 0; i < favourite.size(); ++i) {
    const Parameter& parameter = space.parameters()[i];
    if (parameter.binding != Binding::launch) {
      continue;
    }
    Values variant = favourite;
    for (const Value& value : parameter.values) {
      variant[i] = value;
      if (const std::optional<PointIndex> point = space.find(variant);
          point && listed.size() < most_sampled_configurations) {
        listed.insert(space.at(*point));
      }
    }
  }
}

/// If nothing of the other sizes fits this one, the space stays whole.
void narrow_to_built(TuningPlan& plan, std::span<const std::vector<Values>> favourites,
                     std::vector<Values> own) {
  std::set<Values> listed;
  for (const std::vector<Values>& of_class : favourites) {
    for (const Values& favourite : of_class) {
      add_launch_variants(plan.space, favourite, listed);
    }
  }
  if (listed.empty()) {
    return;
  }
  own.push_back(plan.search.default_configuration);
  std::ranges::copy_if(own, std::inserter(listed, listed.end()),
                       [&](const Values& values) { return plan.space.find(values).has_value(); });
  const std::span<const Parameter> parameters = plan.space.parameters();
  plan.space =
      Space({parameters.begin(), parameters.end()}, std::vector(listed.begin(), listed.end()));
}

/// The strategy keeps a share of the budget, in case this size is unlike the others.
std::uint64_t openers_for(Visit visit, std::optional<std::uint64_t> budget) {
  if (!budget || visit == Visit::explore_again) {
    return openers_when_exploring;
  }
  return visit == Visit::sample ? *budget - *budget / 4
                                : std::min(openers_when_exploring, *budget / 2);
}

}  // namespace

std::vector<std::vector<Values>> apply_experience(TuningPlan& plan, Visit visit,
                                                  const Experience& experience, const Run& run,
                                                  std::span<const DeviceClass> classes) {
  std::vector<std::vector<Values>> favourites;
  for (const DeviceClass& device_class : classes) {
    std::erase_if(
        favourites.emplace_back(experience.favourites(device_class, plan, most_favourites)),
        [&](const Values& values) { return !plan.space.find(values); });
  }

  std::optional<std::uint64_t>& budget = plan.search.budget;
  if (visit == Visit::sample) {
    narrow_to_built(plan, favourites, experience.tried_at(plan));
    budget = std::min(budget.value_or(budget_when_sampling), budget_when_sampling);
  } else if (visit == Visit::explore_first && budget && *budget < plan.space.size()) {
    *budget -= *budget / 4;
  }

  const bool learns = uses_priors(plan.search.strategy);
  if (learns) {
    add_nearest_sizes(plan, experience, run, classes);
  }
  // Without news, a finished search that stops by itself stays finished.
  const bool opens = visit == Visit::sample || (learns && experience.has_news_for(plan.problem));
  for (std::vector<Values>& of_class : favourites) {
    of_class.resize(opens ? std::min(of_class.size(), openers_for(visit, budget)) : 0);
  }
  return favourites;
}

}  // namespace portune::orchestrator
