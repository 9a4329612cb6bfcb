#include "store/import/energy.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "store/import/recording.hpp"
#include "store/import/vocabulary.hpp"

namespace portune::store {
namespace {

struct MeteredQuantity {
  const char* name;
  const char* unit;
  /// Kernel Tuner's name, with which those of its observers end: "nvml_energy".
  std::string_view word;
  /// KTT's name, and the unit that it has in KTT's CSV.
  std::string_view ktt_name;
  std::string_view ktt_unit;
};

constexpr MeteredQuantity energy{"energy_j", "J", "energy", "energy_consumption", "J"};
constexpr MeteredQuantity power{"power_w", "W", "power", "power_usage", "mW"};

/// How many joules or watts the unit is; nothing if it is not of that kind.
std::optional<double> worth_of(std::string_view unit, const MeteredQuantity& quantity) {
  constexpr std::array<std::pair<std::string_view, double>, 5> prefixes = {
      {{"", 1}, {"m", 1e-3}, {"u", 1e-6}, {"µ", 1e-6}, {"k", 1e3}}};
  for (const auto& [prefix, worth] : prefixes) {
    if (unit == std::string(prefix) + quantity.unit) {
      return worth;
    }
  }
  return std::nullopt;
}

/// A unit may stand in the name, as in "Power (mW)".
std::optional<double> reading_of(const Counter& counter, const MeteredQuantity& quantity) {
  const std::size_t bracket = counter.name.find_first_of("([");
  const std::string name = keyword(counter.name.substr(0, bracket));
  std::string unit = counter.unit;
  if (bracket != std::string::npos) {
    unit = counter.name.substr(bracket + 1, counter.name.size() - bracket - 2);
  }
  const bool is_ktt = name == quantity.ktt_name;
  // KTT puts a kernel's name and a dot before a reading that is of that kernel alone.
  const bool is_meant = counter.name.find('.') == std::string::npos &&
                        (is_ktt || name == quantity.name || name == quantity.word ||
                         name.ends_with("_" + std::string(quantity.word)));
  if (unit.empty()) {
    unit = is_ktt ? quantity.ktt_unit : quantity.unit;
  }
  const std::optional<double> worth = is_meant ? worth_of(unit, quantity) : std::nullopt;
  return worth && counter.value > 0 ? std::optional(*worth * counter.value) : std::nullopt;
}

std::optional<double> find(const Measurement& measurement, const MeteredQuantity& quantity) {
  std::optional<double> reading = value_of(measurement.counters, quantity.name);
  for (const Counter& counter : measurement.counters) {
    reading = reading ? reading : reading_of(counter, quantity);
  }
  return reading;
}

}  // namespace

void add_energy(Measurement& measurement) {
  const std::optional<double> joules = find(measurement, energy);
  const std::optional<double> watts = find(measurement, power);
  if (!joules && !watts) {
    return;
  }
  const double time_s = measurement.time_ms / 1e3;
  for (const auto& [quantity, value] : {std::pair{energy, joules ? *joules : *watts * time_s},
                                        {power, watts ? *watts : *joules / time_s}}) {
    if (!value_of(measurement.counters, quantity.name)) {
      add_counter(measurement, quantity.name, quantity.unit, value);
    }
  }
}

}  // namespace portune::store
