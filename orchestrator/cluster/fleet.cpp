#include "orchestrator/cluster/fleet.hpp"

#include <algorithm>
#include <utility>

namespace portune::orchestrator {

using worker::Slot;

Fleet::Fleet(Cluster& cluster, DevicePlan plan, worker::Briefing briefing)
    : m_cluster(cluster), m_plan(std::move(plan)) {
  for (const PlannedDevice& device : m_plan.devices) {
    for (const Rank rank : device.seen_by) {
      Driver& driver = m_drivers[rank];
      driver.host = device.host;
      if (std::ranges::count(driver.slots, device.placed.slot) == 0) {
        driver.slots.push_back(device.placed.slot);
      }
    }
  }
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < cluster.size(); ++rank) {
    if (m_drivers.contains(rank)) {
      ranks.push_back(rank);
      place(rank);
    } else {
      // It too must learn that the root has loaded, and will not be silent for long again.
      cluster.post(rank, worker::Placement{});
    }
  }
  cluster.brief(ranks, std::move(briefing));
}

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
    const auto heir =
        std::ranges::find_if(device.seen_by, [&](Rank other) { return !m_drivers[other].lost; });
    if (heir != device.seen_by.end()) {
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

void Fleet::place(Rank rank) {
  const Driver& driver = m_drivers.at(rank);
  worker::Placement placement{.host_cores = m_plan.host_cores.at(driver.host),
                              .generation = m_generations[driver.host]};
  for (const Slot slot : driver.slots) {
    if (drives(rank, slot)) {
      placement.devices.push_back(m_plan.devices[slot].placed);
    }
  }
  m_cluster.post(rank, std::move(placement));
}

}  // namespace portune::orchestrator
