#include "orchestrator/split/venue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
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

/// Those of the latest session, and from earlier ones the classes that it lacks.
void recall_tuned(const TunedResults& tuned, Recollection& devices) {
  const Run& run = tuned.run();
  std::set<ClassId> classes;
  for (const ProblemId version : tuned.versions()) {
    for (auto session = run.sessions().rbegin(); session != run.sessions().rend(); ++session) {
      const std::set<ClassId> known = classes;
      for (const DeviceId device : session->devices) {
        if (session->problem == version && !known.contains(run.class_of(device))) {
          devices.add(run.devices()[device], known.empty());
          classes.insert(run.class_of(device));
        }
      }
    }
  }
}

void require_cpu_parts(const DevicePlan& plan, const std::vector<std::uint32_t>& wanted,
                       const std::string& file) {
  std::set<std::uint32_t> parts;
  for (const PlannedDevice& device : plan.devices) {
    if (device.placed.info.is_cpu()) {
      parts.insert(device.placed.info.device_class.compute_units);
    }
  }
  if (!wanted.empty() && parts != std::set(wanted.begin(), wanted.end())) {
    throw InputError(
        fmt::format("--cpu-parts {}: the CPU devices in {} have other core counts ({})",
                    fmt::join(wanted, ","), file, fmt::join(parts, ",")));
  }
}

DevicePlan recorded_plan(const SplitOptions& options, const SplitSources& sources,
                         const DeviceChoice& choice) {
  Recollection devices;
  if (sources.model) {
    // A model knows no hosts, so each class gets one of its own.
    for (int number = 0; const analysis::DeviceProfile& profile : sources.model->devices()) {
      devices.add({profile.device_class, fmt::format("host{}", number++)}, true);
    }
  } else {
    recall_tuned(*sources.tuned, devices);
  }
  DevicePlan plan = std::move(devices).choose(choice);
  require_cpu_parts(plan, choice.cpu_parts,
                    options.model ? *options.model : sources.tuned->source());
  return plan;
}

/// Whether a lone rank is what the results are meant for, and not a login node or one node of many.
bool is_tuned_place(const DevicePlan& here, const TunedResults& tuned, const DeviceChoice& choice) {
  std::vector<DeviceClass> known;
  for (const DeviceClass& device_class : classes_in(here.devices)) {
    if (!tuned.on(record_of(first_of(here.devices, device_class))).valid.empty()) {
      known.push_back(device_class);
    }
  }
  if (known.empty() || !choice.selectors.empty() || !choice.cpu_parts.empty()) {
    return !known.empty();
  }
  Recollection devices;
  recall_tuned(tuned, devices);
  const DevicePlan there = std::move(devices).choose(choice);
  return there.devices.size() <= here.devices.size() &&
         classes_in(there.devices).size() <= known.size() &&
         std::ranges::all_of(there.devices, [](const auto& device) { return device.rank == 0; });
}

/// Nothing if the file's devices are meant.
std::optional<DevicePlan> plan_at_hand(
    std::span<const std::optional<worker::Inventory>> inventories, const SplitOptions& options,
    const SplitSources& sources, const DeviceChoice& choice, const Notify& note) {
  if (options.venue == Venue::file) {
    return std::nullopt;
  }
  if (options.venue == Venue::here || options.pilot || inventories.size() > 1) {
    return plan_devices(inventories, choice);
  }
  try {
    DevicePlan here = plan_devices(inventories, choice);
    if (sources.model ? !here.devices.empty() : is_tuned_place(here, *sources.tuned, choice)) {
      return here;
    }
  } catch (const InputError& error) {
    // The flags may well describe the file's devices. If not, they are refused there too.
    note(error.what());
  }
  return std::nullopt;
}

}  // namespace

Candidates find_candidates(std::span<const std::optional<worker::Inventory>> inventories,
                           const SplitOptions& options, const SplitSources& sources,
                           const Notify& note) {
  DeviceChoice choice = options.devices;
  choice.languages = sources.problem.briefing.languages;
  std::optional<DevicePlan> here = plan_at_hand(inventories, options, sources, choice, note);
  Candidates candidates{.at_hand = here.has_value()};
  candidates.plan = here ? std::move(*here) : recorded_plan(options, sources, choice);
  std::ranges::for_each(candidates.plan.notes, note);
  require_devices(candidates.plan);
  if (!candidates.at_hand && options.venue == Venue::automatic) {
    note(fmt::format(
        "the devices at hand are not those in {}, so this plan is for the file's; `--plan-for "
        "here` makes one for these",
        options.model ? *options.model : sources.tuned->source()));
  }
  return candidates;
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

}  // namespace portune::orchestrator
