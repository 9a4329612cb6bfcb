#include "analysis/balance/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

#include "analysis/balance/crowding.hpp"
#include "portune/launch.hpp"

namespace portune::analysis::balance {
namespace {

/// Of the deadline, as a fraction.
constexpr double shortlist_tolerance = 1e-3;

/// How many units each device and each node could finish by a deadline.
struct Capacities {
  std::vector<double> of_devices;
  std::vector<double> of_nodes;
};

Capacities capacities_by(double deadline_ms, std::span<const Part> parts,
                         const std::vector<Members>& nodes) {
  Capacities capacities{std::vector<double>(parts.size()), std::vector<double>(nodes.size())};
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t device : nodes[node]) {
      const std::int64_t units = parts[device].units_within(Stage::both, deadline_ms);
      if (units >= parts[device].fewest_units()) {
        capacities.of_devices[device] = static_cast<double>(units);
        capacities.of_nodes[node] += static_cast<double>(units);
      }
    }
  }
  return capacities;
}

double sum_of_largest(std::vector<double> values, std::size_t count) {
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(values, end, std::greater());
  return std::accumulate(values.begin(), end, 0.0);
}

Members all_of(std::size_t count) {
  Members all(count);
  std::iota(all.begin(), all.end(), std::size_t{0});
  return all;
}

}  // namespace

Shortlist shortlist(const Job& job, const Machine& machine, const std::vector<Members>& nodes,
                    std::size_t count) {
  const Members everyone = all_of(machine.participants.size());
  const Machine all_at_work = crowded(machine, everyone);
  std::vector<Part> parts;
  std::vector<double> least_ms;
  double late_ms = 0;
  for (const std::size_t device : everyone) {
    const Part& part = parts.emplace_back(job, all_at_work, Company{everyone, count}, device);
    least_ms.push_back(part.fewest_units() > part.most_units()
                           ? HUGE_VAL
                           : part.time_ms(Stage::both, part.slices_in(part.fewest_units())));
    late_ms = std::max(late_ms, 2 * part.time_ms(Stage::both, job.extent));
  }

  const auto total = static_cast<double>(groups_for(job.extent, job.granularity));
  double early_ms = late_ms * 1e-18;
  while (late_ms > early_ms * (1 + shortlist_tolerance)) {
    const double middle_ms = std::sqrt(early_ms) * std::sqrt(late_ms);
    const double units = sum_of_largest(capacities_by(middle_ms, parts, nodes).of_nodes, count);
    (units >= total ? late_ms : early_ms) = middle_ms;
  }
  const Capacities capacities = capacities_by(late_ms, parts, nodes);

  const auto device_rank = [&](std::size_t device) {
    return std::pair(-capacities.of_devices[device], least_ms[device]);
  };
  Members leader_of;
  leader_of.reserve(nodes.size());
  for (const Members& node : nodes) {
    leader_of.push_back(std::ranges::min(node, {}, device_rank));
  }
  Members chosen = all_of(nodes.size());
  std::ranges::stable_sort(chosen, {}, [&](std::size_t node) {
    return std::pair(-capacities.of_nodes[node], least_ms[leader_of[node]]);
  });
  chosen.resize(count);

  Shortlist list;
  Members followers;
  double by_nodes = 0;
  double by_devices = 0;
  for (const std::size_t node : chosen) {
    list.enough_nodes += by_nodes < total ? 1U : 0U;
    by_nodes += capacities.of_nodes[node];
    by_devices += capacities.of_devices[leader_of[node]];
    list.leaders.push_back(leader_of[node]);
    std::ranges::copy_if(nodes[node], std::back_inserter(followers), [&](std::size_t device) {
      return device != leader_of[node] && capacities.of_devices[device] > 0;
    });
  }
  list.needed = list.leaders;
  std::ranges::stable_sort(followers, {}, device_rank);
  for (const std::size_t device : followers) {
    if (by_devices < total) {
      by_devices += capacities.of_devices[device];
      list.needed.push_back(device);
    }
  }
  std::ranges::sort(list.needed);
  std::ranges::sort(list.leaders);
  return list;
}

}  // namespace portune::analysis::balance
