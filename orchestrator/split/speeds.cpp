#include "orchestrator/split/speeds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/balance/costs.hpp"
#include "core/counters/launch_counter_names.hpp"

namespace portune::orchestrator {
namespace {

/// Of the ends of a forecast's 80% interval.
constexpr double widest_sure_interval = 2;
/// The least that it takes to wake the threads of a CPU, and hear that they are done.
constexpr double least_sync_ms = 0.02;

/// For a CPU that has given up cores since it was timed.
double slowdown_on_cores_left(const SquadMember& member) {
  const std::uint32_t left = member.device.placed.info.device_class.compute_units;
  const std::uint32_t all = member.known_as.compute_units;
  return left == all ? 1 : static_cast<double>(all) / left;
}

balance::Costs as_a_part(balance::Costs costs, const SquadMember& member) {
  costs.slice_ms *= slowdown_on_cores_left(member);
  if (member.device.placed.info.is_cpu()) {
    // Its halos bypass its runtime, so it stops and starts that just once, however many they are.
    costs.sync_ms = std::max(
        {costs.sync_ms, costs.download.latency_ms + costs.upload.latency_ms, least_sync_ms});
    costs.upload.latency_ms = costs.download.latency_ms = 0;
  }
  return costs;
}

analysis::Extent extent_of(std::int64_t slices, std::int64_t steps, const worker::Outline& outline,
                           std::optional<Work> work) {
  if (work) {
    const double fraction = static_cast<double>(slices) / static_cast<double>(outline.extent) *
                            static_cast<double>(steps) / static_cast<double>(outline.plan.steps);
    work->amount *= fraction;
    work->bytes *= fraction;
    work->operations *= fraction;
  }
  return {{{"slices", slices}, {"steps", steps}}, work};
}

analysis::DeviceProfile profile_of(const SquadMember& member,
                                   const analysis::PortabilityModel& model) {
  const std::optional<std::size_t> known = model.find(member.known_as);
  return {member.known_as,
          known ? model.devices()[*known].attributes : member.device.examination.attributes};
}

}  // namespace

std::optional<balance::Costs> tuned_costs(const SquadMember& member, const TunedResults& tuned,
                                          const ProblemRecord& problem) {
  if (!member.tuned) {
    return std::nullopt;
  }
  const Run& run = tuned.run();
  const Row row = *member.tuned;
  balance::Scale scale{
      .extent = member.outline.extent,
      .work = balance::work_ratio(run.problems()[run.problem(row)], problem.sizes, problem.work)};
  const double launches =
      value_of(run.result(row).measurement.counters, counted::launches).value_or(0);
  if (launches > 0 && !tuned.has_same_size(row)) {
    scale.launches = launches_of(member.outline) / launches;
  }
  return as_a_part(balance::costs_of(run, row, scale), member);
}

Evidence evidence_of(std::span<const Sampling> samplings, const SquadMember& member,
                     const ProblemRecord& problem) {
  const worker::Outline& outline = member.outline;
  Evidence evidence{.measured_costs = samplings.back().costs};
  evidence.query.extent = extent_of(outline.extent, outline.plan.steps, outline, problem.work);
  for (const Sampling& sampling : samplings) {
    const double steps =
        static_cast<double>(sampling.steps) / static_cast<double>(outline.plan.steps);
    evidence.query.measured.push_back(
        {.workload = problem.name,
         .extent = extent_of(sampling.slices, sampling.steps, outline, problem.work),
         .device = member.known_as,
         .time_ms = sampling.times.kernels.count() / slowdown_on_cores_left(member),
         .counters = {launch_counter(launches_of(outline) * steps)}});
  }
  return evidence;
}

std::vector<std::optional<balance::Costs>> modelled_costs(std::span<const SquadMember> members,
                                                          const analysis::PortabilityModel& model,
                                                          const Evidence& evidence,
                                                          const Notify& note) {
  std::vector<analysis::DeviceProfile> targets;
  for (const SquadMember& member : members) {
    targets.push_back(profile_of(member, model));
  }
  const analysis::Forecasts forecasts = model.predict(evidence.query, targets);
  std::ranges::for_each(forecasts.warnings, note);
  std::vector<std::optional<balance::Costs>> all(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!forecasts.times[i]) {
      continue;
    }
    const bool is_first_of_class =
        std::ranges::count(members.first(i), members[i].known_as, &SquadMember::known_as) == 0;
    if (const analysis::Forecast& time = *forecasts.times[i];
        time.high_ms > widest_sure_interval * time.low_ms && is_first_of_class) {
      note(
          fmt::format("the model gives {} between {:.3g} and {:.3g} ms for the whole job, so its "
                      "share and its predicted time are cautious",
                      title_of(members[i].device), time.low_ms, time.high_ms));
    }
    const worker::Outline& outline = members[i].outline;
    balance::Costs costs =
        balance::costs_of(*forecasts.times[i], {.counters = {launch_counter(launches_of(outline))}},
                          targets[i].attributes, {.extent = outline.extent});
    if (targets[i].attributes.empty() && evidence.measured_costs) {
      costs.launch_ms = evidence.measured_costs->launch_ms;
      costs.upload = evidence.measured_costs->upload;
      costs.download = evidence.measured_costs->download;
      costs.sync_ms = evidence.measured_costs->sync_ms;
    }
    all[i] = as_a_part(costs, members[i]);
  }
  return all;
}

}  // namespace portune::orchestrator
