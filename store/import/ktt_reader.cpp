#include "store/import/readers.hpp"

namespace portune::store {
namespace {

using t1::Node;

void add_counters(Measurement& measurement, const Node& launch, const std::string& prefix) {
  if (const std::optional<Node> compilation = launch.find("CompilationData")) {
    add_resources(measurement, *compilation, prefix);
  }
  if (const std::optional<Node> profile = launch.find("ProfilingData")) {
    for (const Node& counter : profile->items_of("Counters")) {
      add_counter(measurement, prefix + counter.at("Name").text(), "",
                  number_of(counter.find("Value")));
    }
  }
  add_counter(measurement, prefix + "power_usage", "mW", number_of(launch.find("PowerUsage")));
  add_counter(measurement, prefix + "energy_consumption", "J",
              number_of(launch.find("EnergyConsumption")));
}

Measurement measurement_of(const Node& result, TimeUnit unit) {
  Measurement measurement = measurement_with_status(result.at("Status"));
  measurement.time_ms = unit.to_ms(number_of(result.find("TotalDuration")));
  measurement.transfer_ms = unit.to_ms(number_of(result.find("DataMovementOverhead")));
  measurement.compile_ms = unit.to_ms(number_of(result.find("CompilationOverhead")));
  const std::vector<Node> launches = result.items_of("ComputationResults");
  for (const Node& launch : launches) {
    // Counters of different kernels cannot be added up without knowing what they count.
    add_counters(measurement, launch,
                 launches.size() > 1 ? text_of(launch.find("KernelFunction")) + '.' : "");
  }
  return measurement;
}

}  // namespace

void read_ktt_json(const JsonFile& file, Recording& recording) {
  const Node metadata = file.header().at("Metadata");
  const TimeUnit unit = time_unit_of(metadata.at("TimeUnit"));
  file.for_each_entry([&](const Node& result) {
    Subject subject{.problem = text_of(result.find("KernelName")),
                    .device = text_of(metadata.find("Device")),
                    .api = text_of(metadata.find("ComputeApi"))};
    Values configuration;
    for (const Node& parameter : result.at("Configuration").items()) {
      subject.parameters.push_back(parameter.at("Name").text());
      configuration.push_back(value_of(parameter.at("Value")));
    }
    recording.add(subject, std::move(configuration), measurement_of(result, unit));
  });
}

}  // namespace portune::store
