#include "tests/support/sample_run.hpp"

#include <limits>
#include <utility>

#include "core/support/wire.hpp"

namespace portune::testing {
namespace {

using namespace std::string_literals;

std::string awkward_text() {
  return "caf\xC3\xA9 \xFF\xFE \x10"
         "0 \"a\",\n\0"s;
}

ResultRecord odd_result(Values configuration, Measurement measurement) {
  return {.session = 1,
          .device = 1,
          .configuration = std::move(configuration),
          .elapsed_s = 0.25,
          .measurement = std::move(measurement)};
}

}  // namespace

std::vector<Record> opening_records() {
  return {ProblemRecord{.name = "blur",
                        .identity = {{"kernel source", "1234"}},
                        .parameters = {"X", "Y"},
                        .sizes = {{"width", 640}}},
          DeviceRecord{.device_class = {.model = "Model A",
                                        .kind = DeviceKind::cpu,
                                        .backend = "opencl",
                                        .runtime = "PoCL",
                                        .driver = "3.1",
                                        .compute_units = 4},
                       .host = "node1",
                       .address = "cpu",
                       .cores = "0-3"},
          SessionRecord{.problem = 0,
                        .started = 1.7e9,
                        .version = "0.1.0",
                        .command = {"portune", "tune", "blur.json"},
                        .strategy = "exhaustive",
                        .seed = std::numeric_limits<std::uint64_t>::max(),
                        .launch_timeout_s = 5,
                        .compile_timeout_s = 60,
                        .devices = {0},
                        .default_configuration = {1, 1},
                        .verified_against = "the reference",
                        .files = {{"blur.cl", "kernel void blur() {}\n"}}}};
}

ResultRecord timed(std::int64_t x, double time_ms, std::uint32_t final_round) {
  ResultRecord record{.configuration = {x, 1},
                      .final_round = final_round,
                      .elapsed_s = 1.5,
                      .measurement = {.time_ms = time_ms,
                                      .wall_ms = time_ms + 1,
                                      .transfer_ms = 0.5,
                                      .compile_ms = 100,
                                      .benchmark_ms = 20,
                                      .counters = {{"registers", "count", "opencl", 32}}}};
  for (const double percent : {100, 97, 103, 99, 101, 98, 102}) {
    record.measurement.samples_ms.push_back(time_ms * percent / 100);
  }
  return record;
}

ResultRecord failed(std::int64_t x, Status status, std::string reason, std::uint32_t final_round) {
  return {.configuration = {x, 1},
          .final_round = final_round,
          .measurement = Measurement::failure(status, std::move(reason))};
}

std::vector<Record> varied_records() {
  const std::string awkward = awkward_text();
  const std::string long_text = std::string(100, 'x') + awkward;
  const double infinity = std::numeric_limits<double>::infinity();
  std::vector<Record> records = opening_records();
  const Record first_session = records.back();
  const std::vector<Record> rest = {
      timed(1, 4),
      failed(3, Status::compile_failed, "blur.cl:3: no such type"),
      ProblemRecord{.name = awkward,
                    .parameters = {"a/b", ".", "", "mixed", awkward},
                    .work = Work{1e6, awkward, 12e6, 0.5}},
      DeviceRecord{
          .device_class = {.model = awkward, .kind = DeviceKind::gpu, .power_limit_w = 700},
          .host = "node2"},
      SessionRecord{.problem = 1,
                    .command = {"", awkward},
                    .devices = {0, 1},
                    .default_configuration = {0.1, true, "", 1, awkward},
                    .files = {{"empty.h", ""}, {awkward, long_text}},
                    .excluded_rows = {0}},
      AttemptRecord{.session = 1, .device = 1, .configuration = {0.1, true, "", 1, awkward}},
      odd_result({0.1, true, "", 1, awkward},
                 {.time_ms = 2, .counters = {{"a/b", "B", "one", 1}, {"a/b", "B", "two", 2}}}),
      timed(2, 2),
      AttemptRecord{.configuration = {4, 1}},
      odd_result({-0.0, false, "=1+1", 1.0, long_text},
                 Measurement::failure(Status::wrong_result, long_text)),
      odd_result({infinity, true, "-O3", true, "x"}, Measurement::failure(Status::timeout, "")),
      odd_result({1e-300, true, "-3", "1", "x"}, {.time_ms = 1, .samples_ms = {1}}),
      first_session,
      timed(1, 4.5, 1),
      timed(2, 1.5, 1)};
  records.insert(records.end(), rest.begin(), rest.end());
  return records;
}

SplitRecord split_job(double started, double measured_ms, std::uint32_t nodes) {
  SplitRecord job{.started = started,
                  .version = "0.1.0",
                  .command = {"portune", "run", awkward_text()},
                  .basis = "a pilot",
                  .predicted_ms = 10,
                  .measured_ms = measured_ms,
                  .predicted_by_nodes_ms = {18, 10, 12},
                  .rebalances = 1};
  for (std::uint32_t node = 0; node < nodes; ++node) {
    job.parts.push_back({0, node, {std::int64_t{node}, 1}, 100, 8, 0.8 * measured_ms});
  }
  job.parts.push_back({.node = nodes, .configuration = {1, 1}});
  return job;
}

Run run_of(std::span<const Record> records) {
  Run run;
  for (const Record& record : records) {
    run.add(record);
  }
  return run;
}

std::vector<std::string> contents_of(const Run& run) {
  std::vector<std::string> contents = {wire::encode(run.problems()), wire::encode(run.devices()),
                                       wire::encode(run.sessions()), wire::encode(run.attempts())};
  for (Row row = 0; row < run.result_count(); ++row) {
    contents.push_back(wire::encode(run.result(row)));
  }
  return contents;
}

}  // namespace portune::testing
