// The devices, and their classes.
#include <algorithm>
#include <utility>
#include "core/results/class_labels.hpp"
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

void write_classes(Group table, const std::vector<DeviceClass>& classes) {
  write_field(table, "model", classes, &DeviceClass::model);
  write_field(table, "kind", classes, [](const DeviceClass& device) {
    return std::string(device_kind_names.at(static_cast<std::size_t>(device.kind)));
  });
  write_field(table, "backend", classes, &DeviceClass::backend);
  write_field(table, "runtime", classes, &DeviceClass::runtime);
  write_field(table, "driver", classes, &DeviceClass::driver);
  write_field(table, "compute_units", classes, &DeviceClass::compute_units);
  write_field(table, "power_limit_w", classes, &DeviceClass::power_limit_w).set("units", "W");
}

std::vector<DeviceClass> read_classes(const Group& table) {
  std::vector<DeviceClass> classes;
  for (const std::string& kind : table.column("kind").texts()) {
    // Run::add refuses the number that an unknown name gets.
    classes.emplace_back().kind = static_cast<DeviceKind>(
        std::ranges::find(device_kind_names, kind) - device_kind_names.begin());
  }
  read_field(table, "model", classes, &DeviceClass::model);
  read_field(table, "backend", classes, &DeviceClass::backend);
  read_field(table, "runtime", classes, &DeviceClass::runtime);
  read_field(table, "driver", classes, &DeviceClass::driver);
  read_field(table, "compute_units", classes, &DeviceClass::compute_units);
  read_field(table, "power_limit_w", classes, &DeviceClass::power_limit_w);
  return classes;
}

}  // namespace

void write_devices(Group& root, const Run& run) {
  write_classes(root.add_group("classes"), run.classes());
  std::vector<ClassId> classes(run.devices().size());
  for (DeviceId id = 0; id < classes.size(); ++id) {
    classes[id] = run.class_of(id);
  }
  Group table = root.add_group("devices");
  table.add_column("class", classes);
  write_field(table, "host", run.devices(), &DeviceRecord::host);
  write_field(table, "address", run.devices(), &DeviceRecord::address);
  write_field(table, "cores", run.devices(), &DeviceRecord::cores);
}

void read_devices(const Group& root, Run& run) {
  const std::vector<DeviceClass> classes = read_classes(root.group("classes"));
  const Group table = root.group("devices");
  std::vector<DeviceRecord> devices;
  for (const ClassId id : table.column("class").numbers<ClassId>()) {
    devices.emplace_back().device_class = referent(classes, id, table);
  }
  read_field(table, "host", devices, &DeviceRecord::host);
  read_field(table, "address", devices, &DeviceRecord::address);
  read_field(table, "cores", devices, &DeviceRecord::cores);
  for (DeviceRecord& device : devices) {
    run.add(std::move(device));
  }
}

}  // namespace portune::store
