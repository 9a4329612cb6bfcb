#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/balance/part.hpp"
#include "cli/output/split_output.hpp"
#include "cli/output/wording.hpp"
#include "core/sizes/sizes.hpp"
#include "core/space/activity.hpp"

namespace portune::cli {
namespace {

namespace balance = analysis::balance;
using orchestrator::Split;
using orchestrator::SplitPlan;
using orchestrator::SquadMember;

std::string whereabouts(const orchestrator::PlannedDevice& device) {
  const DeviceClass& kind = device.placed.info.device_class;
  return fmt::format("{} ({}{}){}{}", kind.model, kind.backend,
                     kind.kind == DeviceKind::cpu && kind.compute_units > 0
                         ? ", " + so_many(kind.compute_units, "core")
                         : "",
                     device.host.empty() ? "" : " on ", device.host);
}

void print_heading(const SplitPlan& plan) {
  const balance::Job& job = plan.best.job;
  const std::string sizes = assignments_of(plan.problem.sizes);
  fmt::print("{}{}{}: {}, {}\nSpeeds from {}{}\n\n", plan.problem.name, sizes.empty() ? "" : " at ",
             sizes, so_many(job.extent, "slice"), so_many(job.steps, "step"), plan.basis,
             plan.at_hand ? "" : "; planned for the file's devices");
}

/// With the slices from `begin` on.
void print_member(const SplitPlan& plan, const SpaceDefinition& space, const SquadMember& member,
                  std::int64_t begin, std::int64_t slices) {
  const double share = static_cast<double>(slices) / static_cast<double>(plan.best.job.extent);
  fmt::print("{:<3}{}, node {}\n   {}: {} from {}\n", member.device.placed.slot,
             whereabouts(member.device), member.device.rank, in_percent(share),
             so_many(slices, "slice"), begin);
  if (!member.configuration.empty()) {
    fmt::print("   {}: {}\n", member.tuned ? "tuned" : "untuned",
               active_assignments(space, member.configuration));
  }
}

void print_dropped(const orchestrator::PlannedDevice& device, std::string_view reason) {
  fmt::print("{:<3}{}\n   dropped: {}\n", device.placed.slot, whereabouts(device), reason);
}

/// `print_times` is called after each member for which `took_part` holds.
void print_members(const SplitPlan& plan, const SpaceDefinition& space, const Split& shares,
                   const std::function<bool(std::size_t)>& took_part,
                   const std::function<void(std::size_t)>& print_times) {
  std::int64_t begin = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const SquadMember& member = plan.squad.members[i];
    if (took_part(i)) {
      print_member(plan, space, member, begin, shares[i]);
      print_times(i);
    } else {
      print_dropped(member.device, reason_for_no_share(plan, i));
    }
    begin += shares[i];
  }
  for (const orchestrator::Absentee& absentee : plan.squad.absentees) {
    print_dropped(absentee.device, absentee.reason);
  }
  fmt::print("\n");
}

void print_predicted(const balance::PartEstimate& part) {
  fmt::print("   predicted {}: computing {}, launches {}, transfers {}, exchanges {}\n",
             readable_time(part.busy_ms()), readable_time(part.compute_ms),
             readable_time(part.launch_ms), readable_time(part.transfer_ms),
             readable_time(part.exchange_ms));
}

void print_nodes(const SplitPlan& plan, const Split& shares) {
  const std::vector<double>& times = plan.best.split.time_by_nodes_ms;
  const std::size_t used = balance::count_nodes(plan.outlook.machine, balance::members_of(shares));
  fmt::print("Nodes: {} of {}\n", used, times.size());
  if (plan.network_basis.empty()) {
    return;
  }
  std::vector<std::string> texts;
  for (std::size_t nodes = 1; nodes <= times.size(); ++nodes) {
    // Of many, the powers of two and those around the choice.
    const bool matters = times.size() <= 8 || std::has_single_bit(nodes) || nodes == times.size() ||
                         (nodes + 1 >= used && nodes <= used + 1);
    if (matters && !std::isnan(times[nodes - 1])) {
      texts.push_back(fmt::format("{} on {}", readable_time(times[nodes - 1]), nodes));
    }
  }
  const balance::Link& link = plan.outlook.machine.network.between_nodes;
  fmt::print("   predicted {}\n   between them {:.3g} us and {:.3g} GB/s, {}\n",
             fmt::join(texts, ", "), 1000 * link.latency_ms, link.bandwidth_gb_s,
             plan.network_basis);
}

void print_alternatives(const SplitPlan& plan) {
  if (plan.squad.members.size() == 1 || plan.best.job.extent == 1) {
    return;
  }
  const auto print_one = [&](std::string_view name, double time_ms) {
    fmt::print("   {}: {}, {:.2f} times as long\n", name, readable_time(time_ms),
               time_ms / plan.best.split.estimate.time_ms);
  };
  if (plan.equal) {
    print_one("an equal split", plan.equal->time_ms);
  }
  if (plan.single) {
    const SquadMember& best = plan.squad.members[balance::members_of(plan.single->shares).front()];
    print_one(fmt::format("the best single device, {}", best.device.placed.slot),
              plan.single->time_ms);
  } else {
    fmt::print("   no single device has the memory\n");
  }
}

void print_verdict(const orchestrator::Verdict& verdict) {
  if (verdict.fault) {
    fmt::print("The result is WRONG: {}\n", *verdict.fault);
  } else if (verdict.against.empty()) {
    fmt::print("The result was not checked\n");
  } else {
    fmt::print("The result matches {}\n", verdict.against);
  }
}

}  // namespace

std::string reason_for_no_share(const SplitPlan& plan, std::size_t member) {
  if (plan.best.split.shares[member] > 0) {
    return "--split gives it no slice";
  }
  return plan.best.job.extent == 1 ? "the job cannot be split, and another device suits it better"
                                   : std::string(to_text(plan.best.split.omissions[member]));
}

double busy_ms(const worker::PartTimes& times) {
  return (times.computing + times.transferring + times.exchanging).count();
}

void print_split_plan(const SplitPlan& plan, const SpaceDefinition& space) {
  const balance::Solution& best = plan.best.split;
  print_heading(plan);
  print_members(
      plan, space, best.shares, [&](std::size_t i) { return best.shares[i] > 0; },
      [&](std::size_t i) { print_predicted(best.estimate.parts[i]); });
  print_nodes(plan, best.shares);
  fmt::print("Predicted time: {}\n", readable_time(best.estimate.time_ms));
  print_alternatives(plan);
}

void print_job(const SplitPlan& plan, const SpaceDefinition& space, const JobOutcome& outcome) {
  const orchestrator::Execution& execution = outcome.execution;
  const orchestrator::RunReport& report = execution.report;
  print_heading(plan);
  print_members(
      plan, space, report.split,
      [&](std::size_t i) { return execution.first_split[i] > 0 || busy_ms(report.parts[i]) > 0; },
      [&](std::size_t i) {
        const worker::PartTimes& times = report.parts[i];
        if (execution.first_split[i] != report.split[i]) {
          fmt::print("   began with {}, which the prediction is for\n",
                     so_many(execution.first_split[i], "slice"));
        }
        print_predicted(execution.predicted.parts[i]);
        fmt::print(
            "   measured  {}: computing and launches {}, transfers {}, exchanges {}; waited {}\n",
            readable_time(busy_ms(times)), readable_time(times.computing.count()),
            readable_time(times.transferring.count()), readable_time(times.exchanging.count()),
            readable_time(times.waiting.count()));
      });
  for (const orchestrator::Shift& shift : execution.shifts) {
    fmt::print(
        "Rebalanced at step {}, from {} to {} slices: device {} took {:.2f} times as long as "
        "the others\n",
        shift.step, fmt::join(shift.before, ","), fmt::join(shift.after, ","),
        plan.squad.members[shift.laggard].device.placed.slot, shift.lag);
  }
  for (const orchestrator::Tryout& tryout : execution.tryouts) {
    fmt::print("Tried {} slices until step {}, and {}: a step took {:.2f} times as long\n",
               fmt::join(tryout.split, ","), tryout.step,
               tryout.was_kept ? "kept them" : "went back", tryout.ratio);
  }
  print_nodes(plan, report.split);
  fmt::print("Time: predicted {}, measured {} ({:+.1f}%){}\n",
             readable_time(execution.predicted.time_ms), readable_time(report.wall.count()),
             100 * (report.wall.count() / execution.predicted.time_ms - 1),
             execution.overlapped ? ", with halos overlapping the computation" : "");
  print_verdict(outcome.verdict);
  for (const OutputFile& file : outcome.files) {
    fmt::print("Wrote {}\n", file.path);
  }
}

}  // namespace portune::cli
