#include "orchestrator/split/recorded_devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "core/support/text.hpp"
#include "orchestrator/cluster/device_selection.hpp"

namespace portune::orchestrator {
namespace {

/// The inverse of devices::to_text.
devices::Cores cores_in(std::string_view text) {
  devices::Cores cores;
  for (const std::string_view stretch : split(text, ',')) {
    const std::vector<std::string_view> ends = split(stretch, '-');
    const auto first = parse_number<std::uint16_t>(ends.front());
    const auto last = parse_number<std::uint16_t>(ends.back());
    for (unsigned core = first.value_or(0); first && last && core <= *last; ++core) {
      cores.push_back(core);
    }
  }
  return cores;
}

/// Rebuilds hosts and devices from what a file has recorded of them.
class Recollection {
 public:
  /// A device that shares hardware with an earlier one is kept only if `even_if_shared`.
  void add(const DeviceRecord& record, bool even_if_shared) {
    constexpr auto unlimited = std::numeric_limits<std::uint64_t>::max();
    auto host = std::ranges::find(m_hosts, record.host, &Host::name);
    if (host == m_hosts.end()) {
      host = m_hosts.insert(host, {record.host});
    }
    const std::string& card = record.address.empty() ? record.device_class.model : record.address;
    PlannedDevice device{.host = record.host, .rank = static_cast<Rank>(host - m_hosts.begin())};
    device.placed = {.slot = m_count,
                     .info = {.device_class = record.device_class,
                              .address = record.address,
                              .limits = {.allocation_bytes = unlimited, .memory_bytes = unlimited}},
                     .cores = cores_in(record.cores),
                     .card = m_cards.try_emplace(card, m_cards.size()).first->second};
    if (even_if_shared || std::ranges::none_of(host->devices, [&](const PlannedDevice& other) {
          return share_hardware(other, device);
        })) {
      host->devices.push_back(std::move(device));
      ++m_count;
    }
  }

  DevicePlan choose(const DeviceChoice& choice) && {
    select_devices(m_hosts, choice);
    DevicePlan plan{.notes = leave_out_unusable(m_hosts, choice)};
    for (Host& host : m_hosts) {
      std::ranges::move(host.devices, std::back_inserter(plan.devices));
    }
    return plan;
  }

 private:
  std::vector<Host> m_hosts;
  std::map<std::string, std::uint32_t> m_cards;
  worker::Slot m_count = 0;
};

}  // namespace

DevicePlan recorded_devices(const TunedResults& tuned, const DeviceChoice& choice) {
  Recollection devices;
  const Run& run = tuned.run();
  std::set<ClassId> classes;
  for (const analysis::balance::TunedVersion& version : tuned.versions()) {
    for (auto session = run.sessions().rbegin(); session != run.sessions().rend(); ++session) {
      const std::set<ClassId> known = classes;
      for (const DeviceId device : session->devices) {
        if (session->problem == version.id && !known.contains(run.class_of(device))) {
          devices.add(run.devices()[device], known.empty());
          classes.insert(run.class_of(device));
        }
      }
    }
  }
  return std::move(devices).choose(choice);
}

DevicePlan recorded_devices(const analysis::PortabilityModel& model, const DeviceChoice& choice) {
  Recollection devices;
  for (int number = 0; const analysis::DeviceProfile& profile : model.devices()) {
    devices.add({profile.device_class, fmt::format("host{}", number++)}, true);
  }
  return std::move(devices).choose(choice);
}

}  // namespace portune::orchestrator
