#include "orchestrator/split/execution.hpp"

#include <chrono>

#include "orchestrator/tuning/device_records.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {

Execution execute(const SplitPlan& plan, const ExecutionOptions& options) {
  const Split split = options.split.value_or(plan.best.split.shares);
  const worker::Outline& outline = plan.squad.members.front().outline;
  Execution execution{.first_split = split, .overlapped = plan.open->overlap_pays(split)};
  const balance::Job& plain = plan.outlook.job;
  const balance::Machine& machine = plan.outlook.machine;
  const balance::Job job = execution.overlapped ? overlapped(plain, outline) : plain;
  execution.predicted = estimate(job, machine, split);

  Steering steering(job, machine, split, options.keeps_parts);
  RunOptions how{.host_transfers = !options.resident,
                 .overlap = execution.overlapped,
                 .first_checkpoint = steering.first_checkpoint()};
  if (options.rebalance && split.size() > 1 && job.extent > 1) {
    how.steer = [&](const Checkpoint& checkpoint) { return steering.steer(checkpoint); };
  }
  execution.started = Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
  execution.report = plan.open->run(split, how);
  execution.shifts = steering.shifts();
  execution.tryouts = steering.tryouts();
  return execution;
}

void record_split(store::RunWriter& writer, const SplitPlan& plan, const Execution& execution,
                  const std::string& version, const std::vector<std::string>& command) {
  if (!find_version(writer.run(), plan.problem)) {
    writer.add(plan.problem);
  }
  SplitRecord record{.problem = *find_version(writer.run(), plan.problem),
                     .started = execution.started,
                     .version = version,
                     .command = command,
                     .basis = plan.basis,
                     .predicted_ms = execution.predicted.time_ms,
                     .measured_ms = execution.report.wall.count(),
                     .predicted_by_nodes_ms = plan.best.split.time_by_nodes_ms,
                     .rebalances = execution.report.moves};
  for (std::size_t i = 0; i < plan.squad.members.size(); ++i) {
    const SquadMember& member = plan.squad.members[i];
    const balance::PartEstimate& predicted = execution.predicted.parts[i];
    if (execution.first_split[i] > 0 || execution.report.split[i] > 0) {
      record.parts.push_back({record_devices(writer, {&member.device, 1}).front(),
                              member.device.rank, member.configuration, execution.report.split[i],
                              predicted.compute_ms + predicted.launch_ms,
                              execution.report.parts[i].computing.count()});
    }
  }
  writer.add(record);
}

}  // namespace portune::orchestrator
