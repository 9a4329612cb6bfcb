#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/cluster/device_plan.hpp"
#include "worker/settings.hpp"

namespace portune::orchestrator {

/// What the user asked of `tune`. Where one is absent, the problem's file has its say.
struct TuneOptions {
  std::string problem;
  std::filesystem::path output;
  /// The `--set` arguments.
  std::vector<std::string> pins;
  std::optional<std::string> strategy;
  /// The `--prior` files.
  std::vector<std::string> priors;
  std::optional<std::uint64_t> budget;
  std::optional<Seconds> time_limit;
  std::uint64_t seed = 0;
  std::optional<std::string> objective;
  /// The `--limit` arguments.
  std::vector<std::string> limits;
  /// The `--metric` arguments.
  std::vector<std::string> metrics;
  /// Those that the output holds already, by the problem's name.
  std::map<std::string, std::vector<MetricDefinition>> stored_metrics;
  bool meter_all = false;
  bool joint = false;
  bool prune = false;
  bool limit_occupancy = false;
  worker::MeasuringSettings measuring;
  DeviceChoice devices;
  /// Stored with the results.
  std::vector<std::string> command_line;
};

}  // namespace portune::orchestrator
