#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"

namespace portune::orchestrator {

/// Keeps each device with a live rank that sees it, and tells the ranks.
class Fleet {
 public:
  /// Briefs the ranks that see a device, and places the devices as planned.
  Fleet(Cluster& cluster, DevicePlan plan, worker::Briefing briefing);

  [[nodiscard]] const std::vector<PlannedDevice>& devices() const { return m_plan.devices; }
  [[nodiscard]] bool drives(Rank rank, worker::Slot slot) const;
  void post(worker::Slot slot, worker::ToWorker message);

  struct Change {
    /// Their jobs are gone.
    std::vector<worker::Slot> left;
    /// They start afresh, perhaps under another rank.
    std::vector<worker::Slot> joined;
  };
  [[nodiscard]] Change lose(Rank rank);
  [[nodiscard]] Change regain(Rank rank);
  /// For the rest of the session.
  void retire(worker::Slot slot);

 private:
  struct Driver {
    std::string host;
    /// The devices that it sees.
    std::vector<worker::Slot> slots;
    bool lost = false;
  };

  void place(Rank rank);

  Cluster& m_cluster;
  DevicePlan m_plan;
  std::map<Rank, Driver> m_drivers;
  std::map<std::string, std::uint32_t> m_generations;
  std::set<worker::Slot> m_retired;
};

}  // namespace portune::orchestrator
