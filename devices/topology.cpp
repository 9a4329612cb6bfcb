#include "devices/topology.hpp"

#include <hwloc.h>

#include "core/error.hpp"

namespace portune::devices {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap make_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

Cores to_cores(hwloc_const_bitmap_t bitmap) {
  Cores cores;
  for (int core = hwloc_bitmap_first(bitmap); core >= 0; core = hwloc_bitmap_next(bitmap, core)) {
    cores.push_back(static_cast<unsigned>(core));
  }
  return cores;
}

hwloc_topology* new_topology() {
  hwloc_topology* topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) {
    throw_errno("cannot start hwloc");
  }
  return topology;
}

}  // namespace

Topology::Topology() : m_topology(new_topology(), hwloc_topology_destroy) {
  hwloc_topology_set_type_filter(m_topology.get(), HWLOC_OBJ_PCI_DEVICE,
                                 HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  // hwloc would otherwise visit every core, those outside the job's grant included.
  hwloc_topology_set_flags(m_topology.get(), HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if (hwloc_topology_load(m_topology.get()) != 0) {
    throw_errno("cannot read this host's topology");
  }
}

std::vector<unsigned> Topology::core_order() const {
  std::vector<unsigned> order;
  hwloc_obj_t core = nullptr;
  while ((core = hwloc_get_next_obj_by_type(m_topology.get(), HWLOC_OBJ_PU, core)) != nullptr) {
    order.push_back(core->os_index);
  }
  return order;
}

std::string Topology::processor_model() const {
  // Usually a package has it. Some ARM processors have no name, and the machine gives its kind.
  for (const char* key : {"CPUModel", "Architecture"}) {
    for (hwloc_obj_t part = hwloc_get_obj_by_type(m_topology.get(), HWLOC_OBJ_PU, 0);
         part != nullptr; part = part->parent) {
      if (const char* name = hwloc_obj_get_info_by_name(part, key)) {
        return name;
      }
    }
  }
  return "CPU";
}

Cores Topology::cores_of(pid_t process) const {
  const Bitmap mask = make_bitmap();
  hwloc_get_proc_cpubind(m_topology.get(), process, mask.get(), HWLOC_CPUBIND_THREAD);
  hwloc_bitmap_and(mask.get(), mask.get(), hwloc_topology_get_allowed_cpuset(m_topology.get()));
  return to_cores(mask.get());
}

Cores Topology::cores_near(const std::string& bus_address) const {
  hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(m_topology.get(), bus_address.c_str());
  return device == nullptr
             ? Cores{}
             : to_cores(hwloc_get_non_io_ancestor_obj(m_topology.get(), device)->cpuset);
}

bool Topology::bind(pid_t process, const Cores& cores) const {
  const Bitmap mask = make_bitmap();
  for (const unsigned core : cores) {
    hwloc_bitmap_set(mask.get(), core);
  }
  return hwloc_set_proc_cpubind(m_topology.get(), process, mask.get(), HWLOC_CPUBIND_PROCESS) == 0;
}

}  // namespace portune::devices
