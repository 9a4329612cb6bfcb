#include "orchestrator/tuning/sensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/goal_checks.hpp"
#include "core/error.hpp"
#include "orchestrator/tuning/goal_plan.hpp"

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

/// A line for each device that cannot give the counter, and why. Empty if all can.
std::string obstacles_to(const DevicePlan& devices, const std::string& counter) {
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
  if (reasons.empty()) {
    return {};
  }
  return fmt::format("\n  {}{}", fmt::join(reasons, "\n  "),
                     able > 0 ? "\nChoose the other devices with --devices." : "");
}

void require_counter(const DevicePlan& devices, const std::string& counter,
                     const std::string& complaint) {
  if (const std::string obstacles = obstacles_to(devices, counter); !obstacles.empty()) {
    throw InputError(complaint + obstacles);
  }
}

/// When a counter is gathered.
enum class Occasion : std::uint8_t { timing, watching, metering, simulating };

Occasion occasion_of(const devices::Offer& offer, const PlannedDevice& device) {
  if (offer.source == "oclgrind") {
    return Occasion::simulating;
  }
  if (&offer == offer_of(device, metric::energy)) {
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

/// What the plan's problem can give without a device being asked.
std::vector<std::string> sure_quantities(const TuningPlan& plan) {
  std::vector<std::string> names = analysis::time_metrics();
  names.emplace_back(metric::end_to_end);
  names.insert(names.end(), plan.own_counters.begin(), plan.own_counters.end());
  return names;
}

/// Those of `quantities` that depend on the device.
std::set<std::string> asked_of_devices(const TuningPlan& plan, std::set<std::string> quantities) {
  const std::vector<std::string> sure = sure_quantities(plan);
  std::erase_if(quantities, [&](const std::string& name) {
    return std::ranges::count(sure, name) > 0 || std::ranges::count(metric::member_times, name) > 0;
  });
  return quantities;
}

std::vector<std::string> known_quantities(const TuningPlan& plan, const DevicePlan& devices) {
  std::vector<std::string> known = sure_quantities(plan);
  for (const PlannedDevice& device : devices.devices) {
    for (const devices::Offer& offer : device.examination.offers) {
      std::ranges::copy_if(offer.counters, std::back_inserter(known), [&](const std::string& name) {
        return std::ranges::count(known, name) == 0;
      });
    }
  }
  return known;
}

void require_known_names(const TuningPlan& plan, const DevicePlan& devices) {
  const analysis::Goal& goal = plan.search.goal;
  std::vector<std::string> known = known_quantities(plan, devices);
  std::set<std::string> readable(known.begin(), known.end());
  readable.insert(metric::member_times.begin(), metric::member_times.end());
  readable.insert({metric::energy, metric::power});
  try {
    for (const std::string& name : plan.given_metrics) {
      goal.derived().require_inputs(name, std::vector(readable.begin(), readable.end()));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", plan.problem.name, error.what()));
  }
  // First, since a refusal lists only the first few.
  const std::vector<std::string> derived = goal.derived().names();
  known.insert(known.begin(), derived.begin(), derived.end());
  analysis::require_measurable(goal, known, plan.problem.parameters, "a result");
}

/// Has the search gather a counter that a derived metric reads, and that the device offers.
void arrange_to_gather(TuningPlan& plan, const PlannedDevice& device, const std::string& counter) {
  const Occasion occasion = occasion_of(*offer_of(device, counter), device);
  if (occasion == Occasion::metering) {
    // Only energy and power have estimates, by which the goal could pass over a reading.
    const bool is_rationed =
        analysis::is_metered(counter) || !plan.search.goal.inputs().contains(counter);
    (is_rationed ? plan.search.meter_some : plan.search.meter_all) = true;
    plan.search.meter_all = plan.search.meter_all || plan.alone;
  } else if (occasion != Occasion::timing) {
    plan.briefing.settings.counters = true;
  }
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
         !asked_of_devices(plan, plan.search.goal.inputs()).empty() ||
         !asked_of_devices(plan, read_by_metrics(plan)).empty();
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

std::vector<std::string> provide_for_metrics(TuningPlan& plan, const DevicePlan& devices) {
  if (plan.search.needs_meter()) {
    require_counter(devices, metric::energy,
                    "energy cannot be measured, since these devices have no sensor to read:");
  }
  require_known_names(plan, devices);
  std::set<std::string> needed = asked_of_devices(plan, plan.search.goal.inputs());
  std::erase_if(needed, analysis::is_metered);
  for (const std::string& counter : needed) {
    require_counter(devices, counter, fmt::format("'{}' cannot be had on these devices:", counter));
  }

  std::vector<std::string> notes;
  for (const std::string& counter : asked_of_devices(plan, read_by_metrics(plan))) {
    if (const std::string obstacles = obstacles_to(devices, counter); obstacles.empty()) {
      arrange_to_gather(plan, devices.devices.front(), counter);
    } else {
      notes.push_back(fmt::format(
          "metrics that read '{}' will have empty cells, since it cannot be had here:{}", counter,
          obstacles));
    }
  }
  for (const std::string& counter : needed) {
    require_in_search(plan, devices.devices.front(), counter);
  }
  return notes;
}

void gather_like(TuningPlan& plan, const TuningPlan& model) {
  plan.search.meter_all = model.search.meter_all;
  plan.search.meter_some = model.search.meter_some;
  plan.briefing.settings.counters = model.briefing.settings.counters;
}

}  // namespace portune::orchestrator
