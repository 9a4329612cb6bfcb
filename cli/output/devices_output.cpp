#include "cli/output/devices_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"

namespace portune::cli {
namespace {

using orchestrator::PlannedDevice;

std::string_view kind_of(const DeviceClass& device) {
  return device_kind_names.at(static_cast<std::size_t>(device.kind));
}

void print_identity(const PlannedDevice& planned) {
  const DeviceInfo& info = planned.placed.info;
  const DeviceClass& device = info.device_class;
  const std::string place =
      info.is_cpu() ? "cores " + devices::to_text(planned.placed.cores) : info.address;
  fmt::print("{:<3}{} ({}, {})\n   on {}, {}, driven by rank {}\n", planned.placed.slot,
             device.model, kind_of(device), device.backend, planned.host, place, planned.rank);
  fmt::print(
      "   {} {}; {}, {:.1f} GiB{}\n", device.runtime, device.driver,
      so_many(device.compute_units, "compute unit"),
      static_cast<double>(info.limits.memory_bytes) / (1U << 30U),
      device.power_limit_w > 0 ? fmt::format(", limited to {} W", device.power_limit_w) : "");
}

/// As in "perf: cycles, instructions, branches and 2 more".
std::string summary_of(const devices::Offer& offer) {
  constexpr std::size_t most_named = 3;
  const std::size_t count = offer.counters.size();
  return fmt::format("{}: {}{}", offer.source,
                     fmt::join(std::span(offer.counters).first(std::min(count, most_named)), ", "),
                     count > most_named ? fmt::format(" and {} more", count - most_named) : "");
}

void print_offers(std::span<const devices::Offer> offers) {
  for (const devices::Offer& offer : offers) {
    if (offer.obstacle.empty()) {
      fmt::print("   has    {}\n", summary_of(offer));
    }
  }
  for (const devices::Offer& offer : offers) {
    if (!offer.obstacle.empty()) {
      fmt::print("   lacks  {}, because {}\n", summary_of(offer), offer.obstacle);
    }
  }
}

void print_attributes(const worker::Examination& examination) {
  if (!examination.attributes.empty()) {
    fmt::print("   {}\n",
               examination.cached ? "probed earlier (--fresh measures again):" : "probed:");
  }
  for (const Counter& attribute : examination.attributes) {
    // No probe repeats to more than three digits.
    const double value = attribute.value;
    fmt::print("     {:<32}{:>7}\n", attribute.name,
               value < 100 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value));
  }
}

Json json_of(const devices::Offer& offer) {
  const bool available = offer.obstacle.empty();
  return {{"source", offer.source},
          {"counters", offer.counters},
          {"available", available},
          {"reason", available ? Json() : Json(offer.obstacle)}};
}

Json json_of(const PlannedDevice& planned) {
  const auto& [placed, host, rank, seen_by, examination] = planned;
  const DeviceClass& device = placed.info.device_class;
  Json entry = {{"number", placed.slot},
                {"model", device.model},
                {"kind", kind_of(device)},
                {"backend", device.backend},
                {"runtime", device.runtime},
                {"driver", device.driver},
                {"compute_units", device.compute_units},
                {"power_limit_w", device.power_limit_w},
                {"memory_bytes", placed.info.limits.memory_bytes},
                {"local_memory_bytes", placed.info.limits.local_bytes},
                {"max_work_group_size", placed.info.limits.group_items},
                {"host", host},
                {"address", placed.info.address},
                {"bus_address", placed.info.bus_address},
                {"cores", placed.cores},
                {"rank", rank},
                {"seen_by", seen_by},
                {"counter_sources", Json::array()}};
  for (const devices::Offer& offer : examination.offers) {
    entry["counter_sources"].push_back(json_of(offer));
  }
  for (const Counter& attribute : examination.attributes) {
    entry["attributes"][attribute.name] = attribute.value;
  }
  if (!examination.attributes.empty()) {
    entry["cached"] = examination.cached;
  }
  if (!examination.trouble.empty()) {
    entry["trouble"] = examination.trouble;
  }
  return entry;
}

}  // namespace

void print_devices(std::span<const PlannedDevice> devices) {
  for (const PlannedDevice& device : devices) {
    print_identity(device);
    print_offers(device.examination.offers);
    print_attributes(device.examination);
  }
}

void print_devices_json(std::span<const PlannedDevice> devices) {
  Json entries = Json::array();
  for (const PlannedDevice& device : devices) {
    entries.push_back(json_of(device));
  }
  fmt::print("{}\n", json_text(Json{{"devices", entries}}));
}

}  // namespace portune::cli
