#include "orchestrator/tuning/sensors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace portune::orchestrator {
namespace {

/// Null if no source of the device could give that counter.
const devices::Offer* offer_of(const PlannedDevice& device, const std::string& counter) {
  const std::vector<devices::Offer>& offers = device.examination.offers;
  const auto found = std::ranges::find_if(offers, [&](const devices::Offer& offer) {
    return std::ranges::count(offer.counters, counter) > 0;
  });
  return found != offers.end() ? &*found : nullptr;
}

/// Throws InputError, naming each device that cannot give the counter and why.
void require_counter(const DevicePlan& devices, const std::string& counter,
                     std::string_view complaint) {
  std::vector<std::string> reasons;
  std::size_t able = 0;
  for (const PlannedDevice& device : devices.devices) {
    const devices::Offer* const offer = offer_of(device, counter);
    if (offer != nullptr && offer->obstacle.empty()) {
      ++able;
      continue;
    }
    const std::string& trouble = device.examination.trouble;
    std::string reason =
        fmt::format("{} on {}: {}", device.placed.info.device_class.model, device.host,
                    offer != nullptr ? offer->obstacle
                                     : (trouble.empty() ? "it has no source for it" : trouble));
    if (std::ranges::count(reasons, reason) == 0) {
      reasons.push_back(std::move(reason));
    }
  }
  if (!reasons.empty()) {
    throw InputError(fmt::format("{}\n  {}{}", complaint, fmt::join(reasons, "\n  "),
                                 able > 0 ? "\nChoose the other devices with --devices." : ""));
  }
}

/// When a counter is gathered.
enum class Occasion : std::uint8_t { timing, watching, metering, simulating };

Occasion occasion_of(const devices::Offer& offer, const PlannedDevice& device) {
  if (offer.source == "oclgrind") {
    return Occasion::simulating;
  }
  if (&offer == offer_of(device, analysis::metric::energy)) {
    return Occasion::metering;
  }
  return offer.source == "portune" || offer.source == device.placed.info.device_class.backend
             ? Occasion::timing
             : Occasion::watching;
}

/// Throws InputError unless the search gathers that counter, which the device offers.
void require_in_search(const TuningPlan& plan, const PlannedDevice& device,
                       const std::string& counter) {
  const Occasion occasion = occasion_of(*offer_of(device, counter), device);
  if (occasion == Occasion::simulating) {
    throw InputError(fmt::format(
        "'{}' is simulated after the search, so only `best` and `replay` can go by it", counter));
  }
  if (occasion == Occasion::metering && !plan.search.meter_all) {
    throw InputError(fmt::format("'{}' is measured only with --meter-all", counter));
  }
  if (occasion == Occasion::watching && !plan.briefing.settings.counters) {
    throw InputError(fmt::format("'{}' is measured only with --counters", counter));
  }
}

/// Its metrics that are neither times nor readings.
std::vector<std::string> counters_in(const analysis::Goal& goal) {
  std::vector<std::string> names = goal.metrics();
  std::erase_if(names, [](const std::string& name) {
    return analysis::is_metered(name) || std::ranges::count(analysis::time_metrics(), name) > 0;
  });
  return names;
}

}  // namespace

Deadlines leave_time_for_readings(const TuningPlan& plan, Deadlines deadlines) {
  // Four finalists are read twice each, after the last contenders.
  constexpr Seconds metered_finals{18};
  if (plan.search.needs_meter()) {
    deadlines.search =
        std::min(deadlines.search, std::max(deadlines.end - metered_finals, deadlines.end / 2));
  }
  return deadlines;
}

bool needs_offers(const TuningPlan& plan) {
  return plan.search.needs_meter() || plan.briefing.settings.counters ||
         !counters_in(plan.search.goal).empty();
}

bool is_fully_watched(const Measurement& measurement, const PlannedDevice& device) {
  // An instrument gives its counters together, less those that a kernel has no value for.
  return std::ranges::all_of(device.examination.offers, [&](const devices::Offer& offer) {
    return !offer.obstacle.empty() || occasion_of(offer, device) != Occasion::watching ||
           std::ranges::any_of(offer.counters, [&](const std::string& name) {
             return value_of(measurement.counters, name).has_value();
           });
  });
}

void require_metrics(const TuningPlan& plan, const DevicePlan& devices) {
  if (plan.search.needs_meter()) {
    require_counter(devices, analysis::metric::energy,
                    "energy cannot be measured, since these devices have no sensor to read:");
  }
  std::vector<std::string> known = analysis::time_metrics();
  for (const PlannedDevice& device : devices.devices) {
    for (const devices::Offer& offer : device.examination.offers) {
      std::ranges::copy_if(offer.counters, std::back_inserter(known), [&](const std::string& name) {
        return std::ranges::count(known, name) == 0;
      });
    }
  }
  plan.search.goal.require_metrics(known, "a result");
  for (const std::string& counter : counters_in(plan.search.goal)) {
    require_counter(devices, counter, fmt::format("'{}' cannot be had on these devices:", counter));
    require_in_search(plan, devices.devices.front(), counter);
  }
}

}  // namespace portune::orchestrator
