#include "orchestrator/cluster/device_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "orchestrator/cluster/device_selection.hpp"

namespace portune::orchestrator {
namespace {

using devices::Cores;

/// For OpenCL each holds a context, and NVIDIA's take about half a gigabyte of the device's memory.
constexpr std::uint64_t memory_per_compiler = std::uint64_t{2} << 30U;
/// One executor cannot keep up with more.
constexpr std::size_t most_compilers = 32;

bool is_same_device(const DeviceInfo& first, const DeviceInfo& second) {
  return first.address == second.address && first.device_class.model == second.device_class.model &&
         first.device_class.runtime == second.device_class.runtime &&
         first.device_class.backend == second.device_class.backend;
}

std::vector<DeviceInfo> devices_on_offer(const worker::Inventory& inventory,
                                         const DeviceChoice& choice) {
  if (!choice.program) {
    return inventory.devices;
  }
  std::vector<DeviceInfo> suitable = inventory.program_devices;
  std::erase_if(suitable, [&](const DeviceInfo& device) {
    return device.device_class.runtime != runtime_for(choice.program->target);
  });
  return suitable;
}

void add_sightings(Host& host, Rank rank, const worker::Inventory& inventory,
                   const DeviceChoice& choice) {
  host.granted = devices::set_union(host.granted, inventory.granted);
  host.core_order = inventory.core_order;
  for (DeviceInfo info : devices_on_offer(inventory, choice)) {
    // A CPU runtime that offers all the cores of its rank is good for all those of its host.
    // PoCL's count never follows the mask, so it stands as it is.
    if (info.is_cpu() && !info.compiles_at_launch &&
        info.device_class.compute_units >= inventory.granted.size()) {
      info.device_class.compute_units = 0;
    }
    auto known = std::ranges::find_if(host.devices, [&](const PlannedDevice& device) {
      return is_same_device(device.placed.info, info);
    });
    if (known == host.devices.end()) {
      known = host.devices.insert(known, {.placed = {.info = std::move(info)}, .host = host.name});
    }
    known->seen_by.push_back(rank);
  }
}

std::vector<Host> gather_hosts(std::span<const std::optional<worker::Inventory>> inventories,
                               const DeviceChoice& choice, std::vector<std::string>& notes) {
  std::vector<Host> hosts;
  std::map<std::string, std::size_t> positions;
  for (Rank rank = 0; rank < inventories.size(); ++rank) {
    const std::optional<worker::Inventory>& inventory = inventories[rank];
    if (!inventory) {
      notes.push_back(fmt::format("rank {} does not answer, and is left out", rank));
    } else if (!inventory->trouble.empty() && devices_on_offer(*inventory, choice).empty()) {
      notes.push_back(fmt::format("rank {} on {} cannot list its devices: {}", rank,
                                  inventory->host, inventory->trouble));
    } else {
      const auto [position, is_new] = positions.try_emplace(inventory->host, hosts.size());
      if (is_new) {
        hosts.push_back({inventory->host});
      }
      add_sightings(hosts[position->second], rank, *inventory, choice);
    }
  }
  return hosts;
}

/// The devices that one runtime's CPU becomes. Parts take neighbouring cores, to share no caches.
std::vector<PlannedDevice> carve(const PlannedDevice& cpu, const Host& host,
                                 std::vector<std::uint32_t> parts) {
  std::vector<unsigned> order = host.core_order;
  std::erase_if(order,
                [&](unsigned core) { return !std::ranges::binary_search(host.granted, core); });
  if (const std::uint32_t offered = cpu.placed.info.device_class.compute_units; parts.empty()) {
    const auto all = static_cast<std::uint32_t>(order.size());
    parts = {offered == 0 ? all : std::min(offered, all)};
  }
  if (const auto wanted = std::accumulate(parts.begin(), parts.end(), std::size_t{0});
      wanted > order.size()) {
    throw InputError(fmt::format("--cpu-parts {}: that takes {} cores, and the job has {} on {}",
                                 fmt::join(parts, ","), wanted, order.size(), host.name));
  }
  std::vector<PlannedDevice> carved;
  auto next = order.begin();
  for (const std::uint32_t count : parts) {
    worker::PlacedDevice& part = carved.emplace_back(cpu).placed;
    part.info.device_class.compute_units = count;
    part.cores.assign(next, next + count);
    std::ranges::sort(part.cores);
    next += count;
  }
  return carved;
}

void carve_cpus(Host& host, const std::vector<std::uint32_t>& parts) {
  std::vector<PlannedDevice> devices;
  for (const PlannedDevice& device : host.devices) {
    if (device.placed.info.is_cpu()) {
      std::ranges::move(carve(device, host, parts), std::back_inserter(devices));
    } else {
      devices.push_back(device);
    }
  }
  host.devices = std::move(devices);
}

/// Numbers the devices in their slots. Those of CUDA come after all others.
void number_devices(std::vector<Host>& hosts) {
  worker::Slot next = 0;
  for (const Language language : {Language::opencl, Language::cuda}) {
    for (Host& host : hosts) {
      for (PlannedDevice& device : host.devices) {
        if (device.placed.info.language == language) {
          device.placed.slot = next++;
        }
      }
    }
  }
}

/// Two runtimes may give one card different UUIDs, or only one of them any; its bus is the same.
void number_cards(Host& host) {
  std::map<std::string, std::uint32_t> cards;
  for (PlannedDevice& device : host.devices) {
    const DeviceInfo& info = device.placed.info;
    const auto next = static_cast<std::uint32_t>(cards.size());
    const std::string& by_uuid = info.address;
    const auto bus = cards.find(info.bus_address);
    device.placed.card =
        cards.try_emplace(by_uuid, bus != cards.end() ? bus->second : next).first->second;
    if (!info.bus_address.empty()) {
      cards.try_emplace(info.bus_address, device.placed.card);
    }
  }
}

void assign_ranks(Host& host) {
  std::map<Rank, std::size_t> loads;
  for (PlannedDevice& device : host.devices) {
    device.rank = std::ranges::min(device.seen_by, {}, [&](Rank rank) { return loads[rank]; });
    ++loads[device.rank];
  }
}

/// One core in sixteen is left to executors and ranks, unless the host has too few to spare any.
std::size_t cores_for_compiling(const Host& host) {
  const std::size_t cores = host.granted.size();
  return cores < 4 ? cores : cores - std::max<std::size_t>(cores / 16, 1);
}

/// Twice its fair share of the cores, so that they stay busy when other devices need none.
std::uint32_t compilers_for(const DeviceInfo& device, const Host& host) {
  const std::size_t cores = cores_for_compiling(host);
  std::size_t count = std::min({cores, most_compilers, 2 * cores / host.devices.size()});
  if (!device.is_cpu() && device.compiles_in_context()) {
    count = std::min(count, device.limits.memory_bytes / memory_per_compiler);
  }
  return static_cast<std::uint32_t>(std::max<std::size_t>(count, 1));
}

}  // namespace

DevicePlan plan_devices(std::span<const std::optional<worker::Inventory>> inventories,
                        const DeviceChoice& choice) {
  DevicePlan plan;
  std::vector<Host> hosts = gather_hosts(inventories, choice, plan.notes);
  for (Host& host : hosts) {
    if (host.devices.empty() && hosts.size() > 1) {
      plan.notes.push_back(fmt::format("{} has no device", host.name));
    }
    carve_cpus(host, choice.cpu_parts);
  }
  number_devices(hosts);
  select_devices(hosts, choice);
  std::ranges::for_each(hosts, number_cards);
  std::ranges::move(leave_out_unusable(hosts, choice), std::back_inserter(plan.notes));
  for (Host& host : hosts) {
    assign_ranks(host);
    plan.host_cores[host.name] = host.granted;
    for (PlannedDevice device : host.devices) {
      device.placed.compilers = choice.compilers.value_or(compilers_for(device.placed.info, host));
      plan.devices.push_back(std::move(device));
    }
  }
  if (choice.program && plan.devices.empty()) {
    throw InputError(fmt::format("the program asks for a {} device, and no rank has one",
                                 runtime_for(choice.program->target)));
  }
  std::ranges::sort(plan.devices, {},
                    [](const PlannedDevice& device) { return device.placed.slot; });
  for (std::size_t i = 0; i < plan.devices.size(); ++i) {
    plan.devices[i].placed.slot = static_cast<worker::Slot>(i);
  }
  return plan;
}

std::vector<DeviceClass> classes_in(std::span<const PlannedDevice> devices) {
  std::vector<DeviceClass> classes;
  for (const PlannedDevice& device : devices) {
    if (std::ranges::count(classes, device.placed.info.device_class) == 0) {
      classes.push_back(device.placed.info.device_class);
    }
  }
  return classes;
}

const PlannedDevice& first_of(std::span<const PlannedDevice> devices,
                              const DeviceClass& device_class) {
  return *std::ranges::find(devices, device_class, [](const PlannedDevice& device) {
    return device.placed.info.device_class;
  });
}

DeviceRecord record_of(const PlannedDevice& device) {
  return {device.placed.info.device_class, device.host, device.placed.info.address,
          devices::to_text(device.placed.cores)};
}

bool share_hardware(const PlannedDevice& first, const PlannedDevice& second) {
  if (first.host != second.host) {
    return false;
  }
  return first.placed.cores.empty() || second.placed.cores.empty()
             ? first.placed.card == second.placed.card
             : !devices::intersection(first.placed.cores, second.placed.cores).empty();
}

void require_devices(const DevicePlan& plan) {
  if (plan.devices.empty()) {
    throw SystemError(
        "no OpenCL device was found; install your GPU's driver, or pocl-opencl-icd for the CPU");
  }
}

}  // namespace portune::orchestrator
