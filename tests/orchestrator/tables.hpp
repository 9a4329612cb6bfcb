// Runs written as tables.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/results/run.hpp"

namespace portune::orchestrator {

struct TableRow {
  Values configuration;
  /// A failure has none.
  std::optional<double> time_ms;
  double compile_ms = unmeasured;
  double benchmark_ms = unmeasured;
};

/// Adds rows to the run's first problem, as measured on a new class of device.
inline void add_class(Run& run, const std::vector<TableRow>& rows) {
  const auto device = static_cast<DeviceId>(run.devices().size());
  const auto session = static_cast<SessionId>(run.sessions().size());
  run.add(DeviceRecord{.device_class = {.model = "Model " + std::to_string(device)}});
  run.add(SessionRecord{.problem = 0, .devices = {device}});
  for (const TableRow& row : rows) {
    Measurement measurement = row.time_ms ? Measurement{.time_ms = *row.time_ms}
                                          : Measurement::failure(Status::runtime_failed, "broken");
    measurement.compile_ms = row.compile_ms;
    measurement.benchmark_ms = row.benchmark_ms;
    run.add(ResultRecord{.session = session,
                         .device = device,
                         .configuration = row.configuration,
                         .measurement = std::move(measurement)});
  }
}

/// One problem on one class.
inline Run run_with(std::vector<std::string> parameters, const std::vector<TableRow>& rows) {
  Run run;
  run.add(ProblemRecord{.name = "table", .parameters = std::move(parameters)});
  add_class(run, rows);
  return run;
}

}  // namespace portune::orchestrator
