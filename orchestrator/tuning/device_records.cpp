#include "orchestrator/tuning/device_records.hpp"

#include <algorithm>
#include <map>

#include "core/support/wire.hpp"

namespace portune::orchestrator {

std::vector<DeviceId> record_devices(store::RunWriter& writer,
                                     std::span<const PlannedDevice> devices) {
  std::map<std::string, DeviceId> known;
  for (const DeviceRecord& record : writer.run().devices()) {
    known.emplace(wire::encode(record), known.size());
  }
  std::vector<DeviceId> ids;
  for (const PlannedDevice& device : devices) {
    const DeviceRecord record = record_of(device);
    const auto [entry, is_new] = known.emplace(wire::encode(record), writer.run().devices().size());
    if (is_new) {
      writer.add(record);
    }
    ids.push_back(entry->second);
    const std::vector<Counter>& attributes = device.examination.attributes;
    const Run& run = writer.run();
    if (!attributes.empty() &&
        !std::ranges::equal(attributes, run.attributes_of(run.class_of(ids.back())))) {
      writer.add(ProbeRecord{ids.back(), attributes});
    }
  }
  return ids;
}

}  // namespace portune::orchestrator
