// What microbenchmarks found out about the devices.
#include "core/results/counter_columns.hpp"
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {

using hdf5::Group;

void write_probes(Group& root, const Run& run) {
  if (run.probes().empty()) {
    return;
  }
  std::vector<CounterColumn> attributes;
  for (std::size_t i = 0; i < run.probes().size(); ++i) {
    append(attributes, i, run.probes()[i].attributes);
  }
  Group table = root.add_group("probes");
  write_field(table, "device", run.probes(), &ProbeRecord::device);
  write_counters(table.add_group("attributes"), attributes);
}

void read_probes(const Group& root, Run& run) {
  if (!root.has("probes")) {
    return;
  }
  const Group table = root.group("probes");
  const auto devices = table.column("device").numbers<DeviceId>();
  const auto attributes = read_counters(table.group("attributes"), devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    run.add(ProbeRecord{devices[i], counters_at(attributes, i)});
  }
}

}  // namespace portune::store
