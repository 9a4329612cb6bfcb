#include "store/t4.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>
#include <string>

#include "core/device.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/counter_columns.hpp"
#include "core/workload/padding.hpp"
#include "store/data.hpp"

namespace portune::store {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t t4_piece_bytes = std::size_t{1} << 16U;

/// In the order of Status.
constexpr std::array<std::string_view, status_count> invalidities = {
    "correct", "constraints", "compile", "runtime", "correctness", "timeout"};

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string timestamp(double seconds) {
  return fmt::format("{:%F %T}+00:00", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

/// As KTT spells it.
std::string api_of(const DeviceClass& device) {
  if (device.backend == imported || device.backend == program_backend) {
    return device.runtime;
  }
  if (device.backend == "opencl") {
    return "OpenCL";
  }
  return device.backend == "cuda" ? "CUDA" : device.backend;
}

Json metadata_of(const Run& run, ProblemId problem, ClassId device_class) {
  const DeviceClass& device = run.classes()[device_class];
  Json metadata = {{"timeunit", "milliseconds"},
                   {"problem", run.problems()[problem].name},
                   {"device", class_labels(run.classes())[device_class]},
                   {"compute_api", api_of(device)}};
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  if (latest != run.sessions().rend() && !is_imported(run.problems()[problem])) {
    metadata.update({{"platform", device.runtime},
                     {"autotuner", "portune"},
                     {"autotuner_version", latest->version},
                     {"timestamp", timestamp(latest->started)}});
  }
  return metadata;
}

Json times_of(const Measurement& measurement) {
  const bool lacks_samples = measurement.status == Status::ok && measurement.samples_ms.empty();
  // KTT insists on "validation", which we do not time apart from "benchmark".
  Json times = {
      {"runtimes", lacks_samples ? std::vector{measurement.time_ms} : measurement.samples_ms},
      {"validation", 0}};
  // The schema has the first name, and Kernel Tuner the second.
  for (const auto& [key, time_ms] : {std::pair{"compilation_time", measurement.compile_ms},
                                     {"compilation", measurement.compile_ms},
                                     {"benchmark", measurement.benchmark_ms},
                                     {"data", measurement.transfer_ms},
                                     {"wall", measurement.wall_ms}}) {
    if (std::isfinite(time_ms)) {
      times[key] = time_ms;
    }
  }
  return times;
}

Json measurements_of(const Measurement& measurement) {
  const Json time = std::isfinite(measurement.time_ms) ? Json(measurement.time_ms)
                                                       : Json(to_text(measurement.status));
  Json all = Json::array({{{"name", "time"}, {"value", time}, {"unit", "ms"}}});
  for (const Counter& counter : measurement.counters) {
    if (std::isfinite(counter.value)) {
      all.push_back({{"name", counter.name},
                     {"value", counter.value},
                     {"unit", counter.unit},
                     {"type", "Double"}});
    }
  }
  return all;
}

Json entry_of(const Run& run, Row row, std::span<const CounterColumn> counters) {
  ResultRecord result = run.result(row);
  result.measurement.counters = counters_at(counters, run.index_in_table(row));
  const Measurement& measurement = result.measurement;
  const std::vector<std::string>& names = run.problems()[run.problem(row)].parameters;
  Json configuration = Json::object();
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::visit([&](const auto& value) { configuration[names[i]] = value; },
               result.configuration[i]);
  }
  Json entry = {{"configuration", configuration},
                {"invalidity", invalidities.at(static_cast<std::size_t>(measurement.status))},
                {"correctness", measurement.status == Status::ok ? 1 : 0},
                {"objectives", Json::array({"time"})},
                {"measurements", measurements_of(measurement)},
                {"times", times_of(measurement)}};
  if (measurement.status != Status::ok) {
    entry["reason"] = measurement.reason;
  }
  const std::string& backend = run.devices()[result.device].device_class.backend;
  if (const std::optional<std::string> advice =
          padding_advice(names, result.configuration, backend)) {
    entry["how_to_apply"] = *advice;
  }
  if (std::isfinite(result.elapsed_s)) {
    entry["timestamp"] = timestamp(run.sessions()[result.session].started + result.elapsed_s);
  }
  return entry;
}

}  // namespace

void write_t4(const Run& run, ProblemId problem, ClassId device_class, std::span<const Row> rows,
              const std::function<void(std::string_view)>& write) {
  std::string piece =
      fmt::format("{{\"schema_version\":\"1.0.0\",\n\"metadata\":{},\n\"results\":[",
                  dump(metadata_of(run, problem, device_class)));
  const std::vector<CounterColumn> counters = counters_and_metrics(run, problem);
  for (const char* separator = "\n"; const Row row : rows) {
    if (piece.size() >= t4_piece_bytes) {
      write(piece);
      piece.clear();
    }
    piece += std::exchange(separator, ",\n") + dump(entry_of(run, row, counters));
  }
  write(piece + "\n]}\n");
}

}  // namespace portune::store
