#include "orchestrator/split/venue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "orchestrator/split/recorded_devices.hpp"

namespace portune::orchestrator {
namespace {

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
  DevicePlan plan = sources.model ? recorded_devices(*sources.model, choice)
                                  : recorded_devices(*sources.tuned, choice);
  require_cpu_parts(plan, choice.cpu_parts,
                    options.model ? *options.model : sources.tuned->source());
  return plan;
}

/// Whether a lone rank is what the results are meant for, and not a login node or one node of many.
bool is_tuned_place(const DevicePlan& here, const TunedResults& tuned, const DeviceChoice& choice) {
  std::vector<DeviceClass> known;
  for (const DeviceClass& device_class : classes_in(here.devices)) {
    const ClassResults results = tuned.on(record_of(first_of(here.devices, device_class)));
    if (!results.valid.empty() || !results.failed.empty()) {
      known.push_back(device_class);
    }
  }
  if (known.empty() || !choice.selectors.empty() || !choice.cpu_parts.empty()) {
    return !known.empty();
  }
  const DevicePlan there = recorded_devices(tuned, choice);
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

}  // namespace portune::orchestrator
