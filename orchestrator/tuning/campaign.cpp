#include "orchestrator/tuning/campaign.hpp"

#include <fmt/format.h>

#include "orchestrator/tuning/priors.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {

void settle_default(TuningPlan& plan, const Campaign& campaign) {
  keep_default(plan, campaign.writer.run());
  if (!plan.unreferenced.empty()) {
    campaign.observer.note(fmt::format(
        "there is no reference for {}, so results are verified against the output of the default "
        "configuration ({}), which is assumed to be right",
        fmt::join(plan.unreferenced, ", "),
        to_text(plan.problem.parameters, plan.search.default_configuration)));
  }
}

void reconcile(TuningPlan& plan, const Campaign& campaign) {
  settle_default(plan, campaign);
  const Run& run = campaign.writer.run();
  const std::vector<PlannedDevice>& devices = campaign.fleet.devices();
  campaign.observer.note_all(staleness_notes(run, plan, devices));
  campaign.observer.note_all(add_stale_results(plan, run, classes_in(devices)));
}

void conclude(const Campaign& campaign, bool work_is_done) {
  const bool has_casualties = campaign.cluster.has_casualties();
  // A journal that stays tells the next session to watch for what may have taken a node down.
  if (has_casualties && !work_is_done) {
    campaign.writer.snapshot();
  } else {
    campaign.writer.close();
  }
  if (has_casualties) {
    campaign.observer.note(
        "a rank is missing, so the job ends with MPI_Abort; the results are saved");
  }
}

}  // namespace portune::orchestrator
