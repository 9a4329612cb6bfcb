#include "orchestrator/split/execution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "orchestrator/tuning/device_records.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {

std::vector<double> parse_weights(const std::string& text) {
  constexpr double most_weight = 1e18;
  std::vector<double> weights;
  if (text == "equal") {
    return weights;
  }
  for (const std::string_view piece : split(text, ',')) {
    const double weight = parse_number<double>(piece).value_or(-1);
    if (std::isnan(weight) || weight < 0 || weight > most_weight) {
      throw InputError(fmt::format("--split: '{}' is not a share, such as 3 or 0.25", piece));
    }
    weights.push_back(weight);
  }
  if (std::ranges::max(weights) == 0) {
    throw InputError(fmt::format("--split {}: no device has a share", text));
  }
  return weights;
}

Split forced_split(std::vector<double> weights, const SplitPlan& plan) {
  const std::vector<SquadMember>& members = plan.squad.members;
  if (weights.empty()) {
    weights.assign(members.size(), 1);
  }
  if (weights.size() != members.size()) {
    std::string titles;
    for (const SquadMember& member : members) {
      titles += "\n  " + title_of(member.device);
    }
    throw InputError("--split: give one share for each of these:" + titles);
  }
  Split shares = shares_by_weight(weights, plan.best.job.extent);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const std::int64_t most = most_share(members[i]); shares[i] > most) {
      throw InputError(fmt::format("--split: {} would get {} slices, and has memory for {}",
                                   title_of(members[i].device), shares[i], most));
    }
  }
  return shares;
}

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
