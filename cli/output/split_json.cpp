#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/balance/part.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/split_output.hpp"
#include "cli/output/standings_json.hpp"
#include "core/space/activity.hpp"

namespace portune::cli {
namespace {

namespace balance = analysis::balance;
using orchestrator::SplitPlan;

/// Null for one that is not used, or of which nothing is known.
Json link_json(const balance::Link& link) {
  if (link.time_ms(1) == 0) {
    return nullptr;
  }
  return {{"latency_ms", link.latency_ms}, {"bandwidth_gb_s", link.bandwidth_gb_s}};
}

Json volume_json(const balance::Volume& volume) {
  return {{"slice_bytes", volume.per_slice}, {"whole_bytes", volume.whole}};
}

Json job_json(const balance::Job& job) {
  Json exchanges = Json::array();
  for (const balance::Exchange& exchange : job.exchanges) {
    exchanges.push_back({{"halo", exchange.halo},
                         {"halo_slice_bytes", exchange.halo_slice_bytes},
                         {"reduced_bytes", exchange.reduced_bytes},
                         {"overlaps", exchange.overlaps}});
  }
  return {{"extent", job.extent},
          {"halo", job.halo},
          {"steps", job.steps},
          {"exchanges", exchanges},
          {"held", volume_json(job.held)},
          {"uploaded", volume_json(job.uploaded)},
          {"downloaded", volume_json(job.downloaded)}};
}

Json shareless_device_json(const orchestrator::PlannedDevice& device, const std::string& reason) {
  const DeviceClass& kind = device.placed.info.device_class;
  return {{"number", device.placed.slot},
          {"model", kind.model},
          {"backend", kind.backend},
          {"compute_units", kind.compute_units},
          {"host", device.host},
          {"node", device.rank},
          {"share", 0.0},
          {"slices", 0},
          {"dropped", reason}};
}

/// The members come first, in their order.
Json devices_json(const SplitPlan& plan, const SpaceDefinition& space,
                  const balance::Shares& shares, const balance::Estimate& predicted) {
  Json devices = Json::array();
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const orchestrator::SquadMember& member = plan.squad.members[i];
    const balance::PartEstimate& part = predicted.parts[i];
    const balance::Participant& participant = plan.outlook.machine.participants[i];
    Json entry = shareless_device_json(member.device, "");
    entry.update(
        {{"share", static_cast<double>(shares[i]) / static_cast<double>(plan.best.job.extent)},
         {"slices", shares[i]},
         {"dropped", shares[i] > 0 ? Json() : Json(reason_for_no_share(plan, i))},
         {"offset", offset},
         {"tile", member.outline.granularity},
         {"upload", link_json(participant.costs.upload)},
         {"download", link_json(participant.costs.download)},
         {"sync_ms", participant.costs.sync_ms},
         {"crowding", participant.tenancy ? Json(participant.tenancy->crowding) : Json()},
         {"configuration", configuration_json(plan.problem.parameters, member.configuration)},
         {"tuned", member.tuned.has_value()},
         {"predicted_ms", part.busy_ms()},
         {"predicted",
          {{"compute_ms", part.compute_ms},
           {"launch_ms", part.launch_ms},
           {"transfer_ms", part.transfer_ms},
           {"exchange_ms", part.exchange_ms}}}});
    if (!member.configuration.empty()) {
      mark_inactive(entry, inactive_names(space, member.configuration));
    }
    devices.push_back(std::move(entry));
    offset += shares[i];
  }
  for (const orchestrator::Absentee& absentee : plan.squad.absentees) {
    devices.push_back(shareless_device_json(absentee.device, absentee.reason));
  }
  return devices;
}

Json plan_json(const SplitPlan& plan, const SpaceDefinition& space, const balance::Shares& shares,
               const balance::Estimate& predicted) {
  const auto time_of = [](const std::optional<orchestrator::Alternative>& alternative) {
    return alternative ? Json(alternative->time_ms) : Json();
  };
  const balance::Network& network = plan.outlook.machine.network;
  return {{"problem", plan.problem.name},
          {"sizes", plan.problem.sizes},
          {"basis", plan.basis},
          {"planned_for", plan.at_hand ? "here" : "file"},
          {"devices", devices_json(plan, space, shares, predicted)},
          {"nodes", balance::count_nodes(plan.outlook.machine, balance::members_of(shares))},
          {"predicted_ms", predicted.time_ms},
          {"predicted_by_nodes_ms", plan.best.split.time_by_nodes_ms},
          {"equal_split_ms", time_of(plan.equal)},
          {"single_device_ms", time_of(plan.single)},
          {"job", job_json(plan.best.job)},
          {"network",
           {{"basis", plan.network_basis.empty() ? Json() : Json(plan.network_basis)},
            {"within_node", link_json(network.within_node)},
            {"between_nodes", link_json(network.between_nodes)}}}};
}

Json measured_json(const worker::PartTimes& times) {
  return {{"compute_and_launch_ms", times.computing.count()},
          {"kernel_ms", times.kernels.count()},
          {"transfer_ms", times.transferring.count()},
          {"exchange_ms", times.exchanging.count()},
          {"waiting_ms", times.waiting.count()},
          {"moving_ms", times.moving.count()}};
}

}  // namespace

void print_split_plan_json(const SplitPlan& plan, const SpaceDefinition& space) {
  fmt::print("{}\n",
             json_text(plan_json(plan, space, plan.best.split.shares, plan.best.split.estimate)));
}

void print_job_json(const SplitPlan& plan, const SpaceDefinition& space,
                    const JobOutcome& outcome) {
  const auto& [execution, verdict, files] = outcome;
  Json document = plan_json(plan, space, execution.report.split, execution.predicted);
  for (std::size_t i = 0; i < execution.first_split.size(); ++i) {
    Json& device = document["devices"][i];
    device["first_slices"] = execution.first_split[i];
    device["measured_ms"] = busy_ms(execution.report.parts[i]);
    device["measured"] = measured_json(execution.report.parts[i]);
    if (execution.first_split[i] > 0 && execution.report.split[i] == 0) {
      device["dropped"] = "rebalancing took its slices away";
    }
  }
  const balance::Job& plain = plan.outlook.job;
  const worker::Outline& outline = plan.squad.members.front().outline;
  document["job"] =
      job_json(execution.overlapped ? orchestrator::overlapped(plain, outline) : plain);
  document["measured_ms"] = execution.report.wall.count();
  document["overlapped"] = execution.overlapped;
  document["rebalances"] = Json::array();
  for (const orchestrator::Shift& shift : execution.shifts) {
    document["rebalances"].push_back(
        {{"step", shift.step},
         {"slices", shift.after},
         {"slowest_device", plan.squad.members[shift.laggard].device.placed.slot}});
  }
  document["tryouts"] = Json::array();
  for (const orchestrator::Tryout& tryout : execution.tryouts) {
    document["tryouts"].push_back({{"step", tryout.step},
                                   {"slices", tryout.split},
                                   {"ratio", tryout.ratio},
                                   {"kept", tryout.was_kept}});
  }
  const bool is_checked = verdict.fault || !verdict.against.empty();
  document["status"] = verdict.fault ? "wrong_result" : is_checked ? "ok" : "unchecked";
  document["verified_against"] = verdict.against.empty() ? Json() : Json(verdict.against);
  document["reason"] = verdict.fault ? Json(*verdict.fault) : Json();
  document["outputs"] = Json::array();
  for (const OutputFile& file : files) {
    document["outputs"].push_back(file.path);
  }
  fmt::print("{}\n", json_text(document));
}

}  // namespace portune::cli
