#include "orchestrator/tuning/preparation.hpp"

#include "orchestrator/cluster/examine_devices.hpp"
#include "orchestrator/tuning/sensors.hpp"

namespace portune::orchestrator {

DevicePlan prepare_devices(const TuneOptions& options, TuningPlan& plan, Cluster& cluster,
                           Observer& observer, const Stopwatch& since_start) {
  DeviceChoice choice = options.devices;
  choice.languages = plan.briefing.languages;
  choice.program = plan.briefing.program;
  if (plan.alone) {
    choice.compilers = 1;
  }
  Inventories inventories = cluster.take_inventories();
  if (choice.program && choice.program->target == ProgramTarget::hip) {
    cluster.add_hip_cards(inventories);
  }
  DevicePlan devices = plan_devices(inventories, choice);
  observer.note_all(devices.notes);
  require_devices(devices);
  if (needs_offers(plan)) {
    // A refusal should not have to wait for the probe.
    if (!plan.briefing.program) {
      observer.note_all(examine_devices(cluster, devices, worker::Scrutiny::offers));
    }
    observer.note_all(provide_for_metrics(plan, devices));
  }
  if (plan.search.needs_meter() || options.prune) {
    observer.note("probing the devices, which takes some seconds unless the results are cached");
    const auto allowance = plan.time_limit
                               ? std::optional(*plan.time_limit / 2 - since_start.elapsed())
                               : std::nullopt;
    observer.note_all(examine_devices(cluster, devices, worker::Scrutiny::probe,
                                      default_examination_timeout, allowance));
  }
  return devices;
}

}  // namespace portune::orchestrator
