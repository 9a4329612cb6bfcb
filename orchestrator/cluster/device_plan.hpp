// From what every rank sees to which rank drives which device, on which cores.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/results/records.hpp"
#include "orchestrator/cluster/transport.hpp"
#include "worker/messages.hpp"

namespace portune::orchestrator {

struct DeviceChoice {
  /// A kind, a number from the listing, or part of a model, runtime, host or address. A device that
  /// matches any is used; with none, all are.
  std::vector<std::string> selectors;
  /// Core counts of the devices that each host's CPU is carved into.
  std::vector<std::uint32_t> cpu_parts;
  /// For each device; chosen from the cores and the device's memory if absent.
  std::optional<std::uint32_t> compilers;
  /// Those of the problem. Other devices are left out, with a note. Empty if any will do.
  std::vector<Language> languages;
  /// If the problem is a program. Only the devices that run it are then known.
  std::optional<ProgramOutline> program;
};

struct PlannedDevice {
  /// Its slot is its position in DevicePlan::devices.
  worker::PlacedDevice placed;
  std::string host;
  Rank rank = 0;
  /// All that could drive it, `rank` among them.
  std::vector<Rank> seen_by;
  /// Empty until `examine_devices` fills it in.
  worker::Examination examination;
};

struct DevicePlan {
  /// Each device once, however many ranks see it.
  std::vector<PlannedDevice> devices;
  /// What the job was granted, by host.
  std::map<std::string, devices::Cores> host_cores;
  std::vector<std::string> notes;
};

/// Throws InputError if the choice cannot be met.
[[nodiscard]] DevicePlan plan_devices(std::span<const std::optional<worker::Inventory>> inventories,
                                      const DeviceChoice& choice);

/// Each once, in the order of the devices.
[[nodiscard]] std::vector<DeviceClass> classes_in(std::span<const PlannedDevice> devices);

/// The first of that class, which must be among them.
[[nodiscard]] const PlannedDevice& first_of(std::span<const PlannedDevice> devices,
                                            const DeviceClass& device_class);

[[nodiscard]] DeviceRecord record_of(const PlannedDevice& device);

/// Whether they are one card, or share cores, as when two runtimes or back ends see them.
[[nodiscard]] bool share_hardware(const PlannedDevice& first, const PlannedDevice& second);

/// Throws SystemError, with advice, if there are none.
void require_devices(const DevicePlan& plan);

}  // namespace portune::orchestrator
