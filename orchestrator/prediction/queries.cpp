#include "orchestrator/prediction/queries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "orchestrator/prediction/wanted_size.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::orchestrator {
namespace {

using analysis::Observation;

/// The observations of each workload, in the order in which the workloads first appear.
std::vector<std::vector<Observation>> by_workload(std::vector<Observation> observations) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Observation>> workloads;
  for (Observation& observation : observations) {
    const std::size_t place = places.try_emplace(observation.workload, places.size()).first->second;
    workloads.resize(places.size());
    workloads[place].push_back(std::move(observation));
  }
  return workloads;
}

std::vector<analysis::Extent> measured_extents(std::span<const Observation> measured) {
  std::vector<analysis::Extent> extents;
  for (const Observation& observation : measured) {
    if (std::ranges::count(extents, observation.extent) == 0) {
      extents.push_back(observation.extent);
    }
  }
  return extents;
}

}  // namespace

std::vector<analysis::Query> queries_in(const Run& run, const TimesRequest& request) {
  const WantedSize size(request.sizes, request.workload);
  const std::vector<Observation> observations =
      analysis::observations_in(run, request.selection, size.names());
  if (size.problem_name() &&
      std::ranges::count(observations, *size.problem_name(), &Observation::workload) == 0) {
    throw InputError(fmt::format("--workload {}: {} holds no time of '{}'", *request.workload,
                                 request.data, *size.problem_name()));
  }
  std::vector<analysis::Query> queries;
  for (const std::vector<Observation>& measured : by_workload(observations)) {
    if (!request.sizes.empty() || measured.front().workload == size.problem_name()) {
      queries.push_back(size.query_for(measured, run));
      continue;
    }
    for (analysis::Extent& extent : measured_extents(measured)) {
      queries.push_back({measured, std::move(extent)});
    }
  }
  return queries;
}

std::optional<std::string> match_counters(std::span<analysis::Query> queries,
                                          const analysis::PortabilityModel& model) {
  std::set<std::string> trained;
  for (const Observation& observation : model.observations()) {
    for (const Counter& counter : observation.counters) {
      trained.insert(counter.name);
    }
  }
  std::map<std::string, std::string> spellings;
  for (const std::string& name : trained) {
    spellings.emplace(store::keyword(name), name);
  }
  std::set<std::string> asked;
  for (analysis::Query& query : queries) {
    for (Observation& observation : query.measured) {
      for (Counter& counter : observation.counters) {
        const auto known = spellings.find(store::keyword(counter.name));
        // A size's counter is found by its name when it is scaled.
        if (known != spellings.end() && !trained.contains(counter.name) &&
            !observation.extent.sizes.contains(counter.name)) {
          counter.name = known->second;
        }
        asked.insert(counter.name);
      }
    }
  }
  if (!trained.empty() && !asked.empty() &&
      std::ranges::none_of(asked,
                           [&](const std::string& name) { return trained.contains(name); })) {
    return fmt::format(
        "the model ignores all the counters, since it was trained on none of them: "
        "it has '{}', and the query '{}'",
        *trained.begin(), *asked.begin());
  }
  return std::nullopt;
}

}  // namespace portune::orchestrator
