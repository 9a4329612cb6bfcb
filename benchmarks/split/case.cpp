#include "benchmarks/split/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/balance/crowding.hpp"
#include "benchmarks/split/oracle.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/statistics.hpp"
#include "orchestrator/split/links.hpp"
#include "orchestrator/split/speeds.hpp"

namespace portune::benchmarks {

using namespace orchestrator;

Case::Case(CaseSettings settings, Cluster& cluster,
           std::span<const std::optional<worker::Inventory>> inventories)
    : m_settings(std::move(settings)),
      m_sources(read_sources(m_settings.options, ignore_note)),
      m_plan(plan_split(m_settings.options, m_sources, Purpose::running, cluster, inventories,
                        ignore_note)),
      m_log(m_settings.log, std::ios::app) {
  const balance::Job& job = m_plan.outlook.job;
  const double fraction = m_settings.sample_ms / m_plan.best.split.estimate.time_ms;
  const auto steps =
      std::max<std::int64_t>(std::llround(fraction * static_cast<double>(job.steps)), 4);
  if (m_settings.options.resident && steps < job.steps) {
    m_steps = steps;
  }
  fmt::print("{} at {}: {} slices, timed on {} of {} steps\n", m_plan.problem.name,
             assignments_of(m_plan.problem.sizes), job.extent, m_steps.value_or(job.steps),
             job.steps);
  for (const Absentee& absentee : m_plan.squad.absentees) {
    fmt::print("  without {}: {}\n", title_of(absentee.device), absentee.reason);
  }
}

std::vector<Route> Case::routes() const {
  std::vector<Route> routes;
  if (std::ranges::all_of(members(), [](const auto& any) { return any.tuned.has_value(); })) {
    SomeCosts tuned;
    for (const SquadMember& member : members()) {
      tuned.push_back(tuned_costs(member, *m_sources.tuned, m_plan.problem));
    }
    routes = {route_by("model", left_out_costs(tuned.front())), route_by("tuned", tuned)};
  }
  routes.push_back({"pilot", m_plan.outlook});
  for (const auto& [name, outlook] : routes) {
    fmt::print("  by the {}, launches + fixed + slices x crowding:", name);
    for (const balance::Participant& part : outlook.machine.participants) {
      fmt::print(" {:.2f} + {:.2f} + {:.2f} x {:.2f} (sync {:.3f});",
                 sampled_ms(part.costs.launch_ms), sampled_ms(part.costs.fixed_ms),
                 sampled_ms(part.costs.slice_ms * static_cast<double>(outlook.job.extent)),
                 part.tenancy.value_or(balance::Tenancy()).crowding, part.costs.sync_ms);
    }
    fmt::print("\n");
  }
  return routes;
}

double Case::sampled_ms(double job_ms) const {
  const std::int64_t steps = m_plan.outlook.job.steps;
  return job_ms * static_cast<double>(m_steps.value_or(steps)) / static_cast<double>(steps);
}

RunReport Case::run(const Split& split, bool overlap) {
  RunReport report = m_plan.open->run(
      split,
      {.steps = m_steps, .host_transfers = !m_settings.options.resident, .overlap = overlap});
  m_log << fmt::format("{} {} {:.3f}", m_plan.problem.name, fmt::join(split, ","),
                       report.wall.count());
  for (const worker::PartTimes& part : report.parts) {
    m_log << fmt::format(" {:.3f}", part.computing.count());
  }
  m_log << '\n';
  return report;
}

Execution Case::execute(const Route& route, const Split& first, bool rebalance) {
  const Outlook piloted = std::exchange(m_plan.outlook, route.outlook);
  Execution execution = orchestrator::execute(
      m_plan, {.split = first, .resident = m_settings.options.resident, .rebalance = rebalance});
  m_plan.outlook = piloted;
  return execution;
}

void Case::print_parts(const Split& split, bool overlap) {
  const RunReport together = run(split, overlap);
  for (const std::size_t i : balance::members_of(split)) {
    Split lone(split.size());
    lone[i] = split[i];
    const auto alone = race(1, 3, [&](std::size_t) {
      return m_plan.open->run(lone, {.steps = together.steps}).parts[i].computing.count();
    });
    const worker::PartTimes& part = together.parts[i];
    fmt::print(
        "    computing {:.2f} (kernels {:.2f}; alone {:.2f}), transfers {:.2f}, exchanges {:.2f}, "
        "waiting {:.2f}\n",
        part.computing.count(), part.kernels.count(), median(alone[0]), part.transferring.count(),
        part.exchanging.count(), part.waiting.count());
  }
}

/// Of the pilot's findings, it has only the network.
Route Case::route_by(const std::string& name, const SomeCosts& costs) const {
  const balance::Job& job = m_plan.outlook.job;
  Outlook outlook{job, machine_of(members(), job)};
  outlook.machine.network = m_plan.outlook.machine.network;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    outlook.machine.participants[i].costs = costs[i].value();
  }
  infer_crowding(outlook.machine);
  time_copies(*m_plan.open, members(), outlook);
  return {name, outlook};
}

/// By a model that never saw the workload's application, from its results on the first device.
Case::SomeCosts Case::left_out_costs(const std::optional<balance::Costs>& measured) const {
  Evidence evidence{
      {m_sources.tuned->observations(), {{m_plan.problem.sizes, m_plan.problem.work}}}, measured};
  std::vector<analysis::Observation>& known = evidence.query.measured;
  const std::string application = known.at(0).application;
  std::erase_if(known, [&](const auto& any) { return any.device != members().front().known_as; });
  const Run& results = m_sources.tuned->run();
  std::vector<analysis::Observation> training = analysis::observations_in(results);
  std::erase_if(training, [&](const auto& any) { return any.application == application; });
  const analysis::PortabilityModel model(training, analysis::profiles_in(results));
  return modelled_costs(members(), model, evidence, ignore_note);
}

}  // namespace portune::benchmarks
