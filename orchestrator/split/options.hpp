#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/balance/link.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "worker/problems/problem_request.hpp"
#include "worker/settings.hpp"

namespace portune::orchestrator {

/// Tells the user something at once.
using Notify = std::function<void(const std::string&)>;

/// Whose devices a split is for.
enum class Venue : std::uint8_t {
  /// The ranks', unless they are evidently not the ones meant.
  automatic,
  here,
  /// The model's if there is one, and otherwise those that the results came from.
  file,
};

/// What the user asked of `balance` or `run`.
struct SplitOptions {
  worker::ProblemRequest problem;
  /// The `--set` arguments.
  std::vector<std::string> pins;
  std::vector<std::string> tuned;
  std::optional<std::string> model;
  /// Whether the devices are timed, whatever the files say.
  bool pilot = false;
  /// Whether the data lives on the devices, so that loading and fetching it do not count.
  bool resident = false;
  /// Whether a device that cannot take its configuration ends the command, or is left out.
  bool needs_all_devices = false;
  std::optional<std::size_t> nodes;
  /// Between nodes, in place of a measurement.
  std::optional<analysis::balance::Link> network;
  Venue venue = Venue::here;
  DeviceChoice devices;
  worker::MeasuringSettings measuring;
};

}  // namespace portune::orchestrator
