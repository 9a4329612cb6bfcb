#include "orchestrator/tuning/tune.hpp"

#include <algorithm>
#include <utility>

#include "core/workload/padding.hpp"
#include "orchestrator/tuning/counting.hpp"
#include "orchestrator/tuning/limiter.hpp"
#include "orchestrator/tuning/modelled_openers.hpp"
#include "orchestrator/tuning/preparation.hpp"
#include "orchestrator/tuning/priors.hpp"
#include "orchestrator/tuning/pruning.hpp"
#include "orchestrator/tuning/sensors.hpp"
#include "orchestrator/tuning/unpadded_results.hpp"

namespace portune::orchestrator {
namespace {

/// Ends with the workers dismissed.
SessionOutcome search(const TuningPlan& plan, Agenda agenda, Campaign& campaign) {
  const bool limits = awaits_limiter(plan.space.parameters());
  const auto end = plan.time_limit ? std::optional(search_time(plan)) : std::nullopt;
  agenda.is_last = !limits;
  if (end) {
    agenda.deadlines = leave_time_for_readings(
        plan, deadlines_between({}, *end * (limits ? share_before_limiter : 1)));
  }
  SessionOutcome outcome = run_session(plan, agenda, campaign);
  if (limits) {
    limit_occupancy(plan, end, outcome, campaign);
    campaign.cluster.dismiss();
  }
  if (plan.briefing.bundle.padded) {
    spread_wrong_results(outcome.problem, campaign.writer);
  }
  return outcome;
}

}  // namespace

TuneOutcome tune(const TuneOptions& options, TuningPlan& plan, Cluster& cluster, Observer& observer,
                 const Stopwatch& since_start) {
  if (options.prune) {
    require_prunable(plan.space);
  }
  observer.note_all(plan.notes);
  DevicePlan devices = prepare_devices(options, plan, cluster, observer, since_start);
  observer.note_all(add_prior_files(plan, options.priors));

  Agenda agenda;
  if (options.prune) {
    agenda.excluded = prune(plan, devices.devices, observer, since_start);
  }

  auto writer = std::make_unique<store::RunWriter>(options.output);
  observer.note_all(writer->notes());
  Fleet fleet(cluster, std::move(devices));
  Campaign campaign{cluster, fleet, *writer, observer, since_start, options.command_line};
  adopt_unpadded_results(plan, *writer);
  reconcile(plan, campaign);
  agenda.entrants = modelled_openers(plan, writer->run(), fleet.devices());

  SessionOutcome outcome = search(plan, std::move(agenda), campaign);
  const Stopwatch closing;
  if (plan.briefing.settings.counters) {
    count_operations(plan, outcome.problem, plan.time_limit, campaign);
  }
  conclude(campaign, std::ranges::all_of(outcome.classes, &ClassProgress::complete));
  outcome.ending += closing.elapsed();
  return {std::move(outcome), std::move(writer)};
}

}  // namespace portune::orchestrator
