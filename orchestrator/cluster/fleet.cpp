#include "orchestrator/cluster/fleet.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace portune::orchestrator {

using worker::Slot;

Fleet::Fleet(Cluster& cluster, DevicePlan plan) : m_cluster(cluster) { deploy(std::move(plan)); }

void Fleet::deploy(DevicePlan plan) {
  m_plan = std::move(plan);
  for (auto& [rank, driver] : m_drivers) {
    driver.slots.clear();
  }
  for (const PlannedDevice& device : m_plan.devices) {
    for (const Rank rank : device.seen_by) {
      Driver& driver = m_drivers[rank];
      driver.host = device.host;
      if (std::ranges::count(driver.slots, device.placed.slot) == 0) {
        driver.slots.push_back(device.placed.slot);
      }
    }
  }
}

void Fleet::brief(worker::Briefing briefing, Compilers compilers) {
  m_compilers = compilers;
  m_retired.clear();
  m_unbriefed.clear();
  for (PlannedDevice& device : m_plan.devices) {
    if (m_drivers.at(device.rank).lost) {
      device.rank = heir_to(device).value_or(device.rank);
    }
  }
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < m_cluster.size(); ++rank) {
    if (!m_drivers.contains(rank)) {
      // It too must learn that the root has loaded, and will not be silent for long again.
      m_cluster.post(rank, worker::Placement{});
    } else if (m_drivers[rank].lost) {
      m_unbriefed.insert(rank);
    } else {
      ranks.push_back(rank);
      place(rank);
    }
  }
  m_missed = m_unbriefed.empty() ? worker::Briefing() : briefing;
  m_cluster.brief(ranks, std::move(briefing));
}

bool Fleet::is_staffed(Slot slot) const { return !m_drivers.at(m_plan.devices[slot].rank).lost; }

bool Fleet::drives(Rank rank, Slot slot) const {
  return m_plan.devices.at(slot).rank == rank && !m_retired.contains(slot);
}

void Fleet::post(Slot slot, worker::ToWorker message) {
  m_cluster.post(m_plan.devices[slot].rank, std::move(message));
}

Fleet::Change Fleet::lose(Rank rank) {
  Change change;
  const auto lost = m_drivers.find(rank);
  if (lost == m_drivers.end()) {
    return change;
  }
  lost->second.lost = true;
  for (const Slot slot : lost->second.slots) {
    if (!drives(rank, slot)) {
      continue;
    }
    change.left.push_back(slot);
    PlannedDevice& device = m_plan.devices[slot];
    if (const std::optional<Rank> heir = heir_to(device)) {
      device.rank = *heir;
      change.joined.push_back(slot);
    }
  }
  // Should it only be stuck, it finds that it has no devices when it wakes. Until then it holds
  // its locks, so the others on its host move to new ones.
  m_cluster.post(rank, worker::Placement{});
  ++m_generations[lost->second.host];
  for (const auto& [other, driver] : m_drivers) {
    if (!driver.lost && driver.host == lost->second.host) {
      place(other);
    }
  }
  return change;
}

Fleet::Change Fleet::regain(Rank rank) {
  Change change;
  const auto back = m_drivers.find(rank);
  if (back == m_drivers.end()) {
    return change;
  }
  back->second.lost = false;
  if (m_unbriefed.erase(rank) > 0) {
    m_cluster.brief(std::array{rank}, m_missed);
  }
  for (const Slot slot : back->second.slots) {
    PlannedDevice& device = m_plan.devices[slot];
    if (!m_retired.contains(slot) && (device.rank == rank || m_drivers[device.rank].lost)) {
      device.rank = rank;
      change.joined.push_back(slot);
    }
  }
  place(rank);
  return change;
}

void Fleet::retire(Slot slot) {
  m_retired.insert(slot);
  place(m_plan.devices[slot].rank);
}

std::optional<Rank> Fleet::heir_to(const PlannedDevice& device) const {
  const auto heir =
      std::ranges::find_if(device.seen_by, [&](Rank rank) { return !m_drivers.at(rank).lost; });
  return heir == device.seen_by.end() ? std::nullopt : std::optional(*heir);
}

void Fleet::place(Rank rank) {
  const Driver& driver = m_drivers.at(rank);
  worker::Placement placement{.host_cores = m_plan.host_cores.at(driver.host),
                              .generation = m_generations[driver.host]};
  for (const Slot slot : driver.slots) {
    if (drives(rank, slot)) {
      worker::PlacedDevice& placed = placement.devices.emplace_back(m_plan.devices[slot].placed);
      // Other compilers start at once, and no cache could stand in for them.
      if (m_compilers == Compilers::where_uncached && placed.info.compiles_in_context()) {
        placed.compilers = 0;
      }
    }
  }
  m_cluster.post(rank, std::move(placement));
}

}  // namespace portune::orchestrator
