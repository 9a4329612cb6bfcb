#include "orchestrator/split/crowding.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/balance/versions.hpp"
#include "analysis/history.hpp"
#include "core/statistics.hpp"

namespace portune::orchestrator {
namespace {

constexpr double least_telling_ms = 10;
/// More is not the rivals' doing, but that of other programs or of a size that left the caches.
constexpr double most_recorded_crowding = 3;
/// A part that is slowed 1.5 times as much as a rival gets 15% fewer slices than its speed says. A
/// small excess is as likely to be noise, and costs it none.
constexpr double harmless_excess = 1.15;
constexpr double margin_exponent = 0.6;

/// The core counts of a host's CPU parts.
using Carving = std::multiset<std::uint32_t>;

Carving carving_around(const Run& run, const SplitRecord& job, const PartRecord& part) {
  Carving carving;
  for (const PartRecord& other : job.parts) {
    const DeviceRecord& device = run.devices()[other.device];
    if (other.slices > 0 && device.device_class.kind == DeviceKind::cpu &&
        device.host == run.devices()[part.device].host) {
      carving.insert(device.device_class.compute_units);
    }
  }
  return carving;
}

/// What the part's share would take it alone, by the same code at the nearest size. Nothing if that
/// says too little: a small job's time is that of its launches and exchanges.
std::optional<double> time_alone(const Run& run, const SplitRecord& job, const PartRecord& part,
                                 double share) {
  const ProblemRecord& problem = run.problems()[job.problem];
  for (const balance::TunedVersion& version : balance::versions_by_nearness(run, problem)) {
    const double work =
        balance::work_ratio(run.problems()[version.id], problem.sizes, problem.work);
    for (const Row row : analysis::current_rows(run, version.id, run.class_of(part.device))) {
      if (version.changes.empty() && run.status(row) == Status::ok &&
          run.configuration(row) == part.configuration) {
        // At worst, all further work came with further launches.
        const balance::Costs costs = balance::costs_of(run, row, {1, work, std::max(1.0, work)});
        const double work_ms = costs.slice_ms * share;
        const double overhead_ms = costs.fixed_ms + costs.launch_ms;
        const bool tells = work_ms >= std::max(least_telling_ms, 4 * overhead_ms);
        return tells ? std::optional(work_ms + overhead_ms) : std::nullopt;
      }
    }
  }
  return std::nullopt;
}

std::vector<double> recorded_factors(const Run& run, const DeviceClass& device_class,
                                     const Carving& carving) {
  std::vector<double> factors;
  for (const SplitRecord& job : run.splits()) {
    double extent = 0;
    for (const PartRecord& part : job.parts) {
      extent += static_cast<double>(part.slices);
    }
    for (const PartRecord& part : job.parts) {
      // After a move, the slices are no longer those that the time was spent on.
      if (job.rebalances == 0 && part.slices > 0 && part.measured_ms > 0 &&
          run.devices()[part.device].device_class == device_class &&
          carving_around(run, job, part) == carving) {
        const double share = static_cast<double>(part.slices) / extent;
        if (const std::optional<double> alone_ms = time_alone(run, job, part, share)) {
          factors.push_back(part.measured_ms / *alone_ms);
        }
      }
    }
  }
  return factors;
}

double slowdown_of(std::span<const SquadMember> members, const Crowding& crowding,
                   const balance::Members& at_work, std::size_t member) {
  double all = 0;
  double busy = 0;
  for (const std::size_t rival : rivals_of(members, member)) {
    const double cores = members[rival].known_as.compute_units;
    all += cores;
    busy += std::ranges::binary_search(at_work, rival) ? cores : 0;
  }
  return busy > 0 ? 1 + (crowding[member] - 1) * busy / all : 1;
}

}  // namespace

balance::Members rivals_of(std::span<const SquadMember> members, std::size_t member) {
  const PlannedDevice& self = members[member].device;
  balance::Members rivals;
  for (std::size_t i = 0; i < members.size() && self.placed.info.is_cpu(); ++i) {
    if (i != member && members[i].device.placed.info.is_cpu() &&
        members[i].device.host == self.host) {
      rivals.push_back(i);
    }
  }
  return rivals;
}

Crowding recorded_crowding(std::span<const SquadMember> members, const Run& run) {
  std::map<std::size_t, double> recorded;
  double least = 1;
  for (std::size_t i = 0; i < members.size(); ++i) {
    Carving carving = {members[i].known_as.compute_units};
    for (const std::size_t rival : rivals_of(members, i)) {
      carving.insert(members[rival].known_as.compute_units);
    }
    if (carving.size() > 1) {
      if (const auto factors = recorded_factors(run, members[i].known_as, carving);
          !factors.empty()) {
        least = std::min(least, recorded[i] = median(factors));
      }
    }
  }
  // Company makes no part faster, so what does is common to all: a warmer cache, or a quieter host.
  Crowding crowding(recorded.empty() ? 0 : members.size(), 1);
  for (const auto& [member, factor] : recorded) {
    crowding[member] = std::min(factor / least, most_recorded_crowding);
  }
  return crowding;
}

std::vector<double> margins_of(std::span<const SquadMember> members, const Crowding& crowding,
                               const balance::Members& at_work) {
  std::vector<double> margins(members.size(), 1);
  for (std::size_t i = 0; i < crowding.size(); ++i) {
    const double own = slowdown_of(members, crowding, at_work, i);
    for (const std::size_t rival : rivals_of(members, i)) {
      if (std::ranges::binary_search(at_work, rival)) {
        const double excess = own / slowdown_of(members, crowding, at_work, rival);
        margins[i] = std::max(margins[i], std::pow(excess / harmless_excess, margin_exponent));
      }
    }
  }
  return margins;
}

balance::Machine crowded(balance::Machine alone, std::span<const SquadMember> members,
                         const Crowding& crowding, const balance::Members& at_work) {
  for (std::size_t i = 0; i < crowding.size(); ++i) {
    alone.participants[i].costs.slice_ms *= slowdown_of(members, crowding, at_work, i);
  }
  return alone;
}

balance::Machine with_margins(balance::Machine machine, std::span<const double> margins) {
  for (std::size_t i = 0; i < margins.size(); ++i) {
    machine.participants[i].costs.slice_ms *= margins[i];
  }
  return machine;
}

}  // namespace portune::orchestrator
