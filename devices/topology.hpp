// This host's processors and buses, through hwloc.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "devices/cores.hpp"

struct hwloc_topology;

namespace portune::devices {

class Topology {
 public:
  Topology();

  /// All usable cores, ordered so that those which share a core, cache or socket are adjacent.
  [[nodiscard]] std::vector<unsigned> core_order() const;
  /// As its maker names it.
  [[nodiscard]] std::string processor_model() const;
  /// The mask of its main thread; empty if the process has gone.
  [[nodiscard]] Cores cores_of(pid_t process) const;
  /// The cores closest to a PCI device; none if the address is unknown.
  [[nodiscard]] Cores cores_near(const std::string& bus_address) const;
  /// Moves all of a process's threads. False if it has gone or the system refuses the cores.
  [[nodiscard]] bool bind(pid_t process, const Cores& cores) const;

 private:
  std::unique_ptr<hwloc_topology, void (*)(hwloc_topology*)> m_topology;
};

}  // namespace portune::devices
