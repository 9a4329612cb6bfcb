#include "orchestrator/split/crowding.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/balance/versions.hpp"
#include "analysis/history.hpp"
#include "core/support/statistics.hpp"

namespace portune::orchestrator {
namespace {

constexpr double least_telling_ms = 10;
/// More is not the rivals' doing, but that of other programs or of a size that left the caches.
constexpr double most_recorded_crowding = 3;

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
    for (const Row row : analysis::current_rows(run, version.id, run.class_of(part.device))) {
      if (version.changes.empty() && run.status(row) == Status::ok &&
          run.configuration(row) == part.configuration) {
        // At worst, all further work came with further launches.
        const balance::Costs costs =
            balance::costs_of(run, row, {1, version.work, std::max(1.0, version.work)});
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

}  // namespace

bool recall_crowding(const Run& run, std::span<const SquadMember> members,
                     balance::Machine& machine) {
  std::map<std::size_t, Carving> carvings;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const std::optional<balance::Tenancy>& tenancy = machine.participants[i].tenancy) {
      carvings[tenancy->processor].insert(members[i].known_as.compute_units);
    }
  }
  std::vector<std::pair<balance::Tenancy*, double>> recorded;
  double least = 1;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (std::optional<balance::Tenancy>& tenancy = machine.participants[i].tenancy) {
      const auto factors = recorded_factors(run, members[i].known_as, carvings[tenancy->processor]);
      if (!factors.empty()) {
        least = std::min(least, recorded.emplace_back(&*tenancy, median(factors)).second);
      }
    }
  }
  // Company makes no part faster, so what does is common to all: a warmer cache, or a quieter host.
  for (const auto& [tenancy, factor] : recorded) {
    tenancy->crowding = std::min(factor / least, most_recorded_crowding);
  }
  return !recorded.empty();
}

}  // namespace portune::orchestrator
