// Made-up nights, as `portune bench` would store them.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "analysis/heats.hpp"
#include "core/support/dice.hpp"
#include "core/support/statistics.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::testing {

/// The problem and the device of `opening_records`, which `edit` may change.
class MadeUpNight {
 public:
  explicit MadeUpNight(const std::function<void(ProblemRecord&, DeviceRecord&)>& edit = {}) {
    std::vector<Record> records = opening_records();
    if (edit) {
      edit(std::get<ProblemRecord>(records[0]), std::get<DeviceRecord>(records[1]));
    }
    run = run_of(records);
  }

  DeviceId add_device(const std::string& model) {
    DeviceRecord device = run.devices().front();
    device.device_class.model = model;
    device.host = model;
    run.add(device);
    return static_cast<DeviceId>(run.devices().size() - 1);
  }

  void add(ResultRecord result, DeviceId device = 0) {
    result.session = static_cast<SessionId>(run.sessions().size() - 1);
    result.device = device;
    run.add(result);
  }

  /// Returns the number of its round.
  std::uint32_t begin_heat(const char* strategy = analysis::heat_strategy) {
    SessionRecord session = run.sessions().front();
    session.strategy = strategy;
    session.files = files;
    run.add(session);
    return static_cast<std::uint32_t>(run.sessions().size());
  }

  /// `times_ms` is by the value of X.
  void heat(const std::map<std::int64_t, double>& times_ms, DeviceId device = 0) {
    const std::uint32_t round = begin_heat();
    for (const auto& [x, time_ms] : times_ms) {
      add(timed(x, time_ms, round), device);
    }
  }

  /// Of the default alone.
  void heat_of(const std::vector<double>& samples_ms, const char* strategy) {
    ResultRecord result = timed(1, median(samples_ms), begin_heat(strategy));
    result.measurement.samples_ms = samples_ms;
    add(result);
  }

  Run run;
  /// For the sessions to come.
  std::map<std::string, std::string> files;
};

/// Standard deviations of the logarithm of a time.
struct Noise {
  double between_nights = 0;
  double between_heats = 0;
  double between_samples = 0;
};

/// A factor around 1.
inline double log_normal(Dice& dice, double deviation) {
  const double radius = std::sqrt(-2 * std::log(1 - dice.unit()));
  return std::exp(deviation * radius * std::cos(2 * std::numbers::pi * dice.unit()));
}

}  // namespace portune::testing
