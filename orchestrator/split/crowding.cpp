#include "orchestrator/split/crowding.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/balance/costs.hpp"
#include "analysis/history.hpp"
#include "core/statistics.hpp"

namespace portune::orchestrator {
namespace {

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

/// What the whole job would take the part alone, by its result at the nearest size.
std::optional<double> time_alone(const Run& run, const SplitRecord& job, const PartRecord& part) {
  const ProblemRecord& problem = run.problems()[job.problem];
  std::optional<std::pair<double, double>> nearest;
  for (ProblemId id = 0; id < run.problems().size(); ++id) {
    if (run.problems()[id].name != problem.name) {
      continue;
    }
    const double work = balance::work_ratio(run.problems()[id], problem.sizes, problem.work);
    for (const Row row : analysis::current_rows(run, id, run.class_of(part.device))) {
      if (run.status(row) == Status::ok && run.configuration(row) == part.configuration &&
          (!nearest || std::abs(std::log(work)) <= nearest->first)) {
        nearest = {std::abs(std::log(work)), run.time_ms(row) * work};
      }
    }
  }
  return nearest ? std::optional(nearest->second) : std::nullopt;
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
      if (part.slices > 0 && part.measured_ms > 0 &&
          run.devices()[part.device].device_class == device_class &&
          carving_around(run, job, part) == carving) {
        if (const std::optional<double> alone_ms = time_alone(run, job, part)) {
          factors.push_back(part.measured_ms * extent / static_cast<double>(part.slices) /
                            *alone_ms);
        }
      }
    }
  }
  return factors;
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
  Crowding crowding;
  for (std::size_t i = 0; i < members.size(); ++i) {
    Carving carving = {members[i].known_as.compute_units};
    for (const std::size_t rival : rivals_of(members, i)) {
      carving.insert(members[rival].known_as.compute_units);
    }
    if (carving.size() > 1) {
      if (const auto factors = recorded_factors(run, members[i].known_as, carving);
          !factors.empty()) {
        crowding.resize(members.size(), 1);
        crowding[i] = std::max(1.0, median(factors));
      }
    }
  }
  return crowding;
}

balance::Machine crowded(balance::Machine alone, std::span<const SquadMember> members,
                         const Crowding& crowding, const balance::Members& at_work) {
  for (std::size_t i = 0; i < crowding.size(); ++i) {
    double all = 0;
    double busy = 0;
    for (const std::size_t rival : rivals_of(members, i)) {
      const double cores = members[rival].known_as.compute_units;
      all += cores;
      busy += std::ranges::binary_search(at_work, rival) ? cores : 0;
    }
    if (busy > 0) {
      alone.participants[i].costs.slice_ms *= 1 + (crowding[i] - 1) * busy / all;
    }
  }
  return alone;
}

}  // namespace portune::orchestrator
