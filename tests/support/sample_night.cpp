#include "tests/support/sample_night.hpp"

#include <algorithm>

#include "analysis/heats.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::testing {
namespace {

constexpr double last_of_february_2026 = 1'772'236'800;
constexpr double seconds_a_day = 86'400;
constexpr std::uint32_t heat_count = 5;

ProblemId problem_of(Run& run, const SampleEntry& entry) {
  const auto id = static_cast<ProblemId>(
      std::ranges::find(run.problems(), entry.problem, &ProblemRecord::name) -
      run.problems().begin());
  if (id == run.problems().size()) {
    run.add(ProblemRecord{.name = entry.problem,
                          .parameters = {"X", "Y"},
                          .work = Work{.amount = 1e6, .unit = "pixels", .bytes = 8e6}});
  }
  return id;
}

DeviceId device_of(Run& run, const SampleEntry& entry) {
  const DeviceRecord device{.device_class = {.model = entry.model, .driver = entry.driver},
                            .host = "node1",
                            .address = entry.model};
  const auto id =
      static_cast<DeviceId>(std::ranges::find(run.devices(), device) - run.devices().begin());
  if (id == run.devices().size()) {
    run.add(device);
  }
  return id;
}

/// Round 0 is the search.
void add_round(Run& run, const SampleEntry& entry, double midnight, std::uint32_t round) {
  const auto session = static_cast<SessionId>(run.sessions().size());
  const DeviceId device = device_of(run, entry);
  const char* heat = round > heat_count ? analysis::recheck_strategy : analysis::heat_strategy;
  run.add(SessionRecord{.problem = problem_of(run, entry),
                        .started = midnight + 2 * session,
                        .strategy = round == 0 ? "exhaustive" : heat,
                        .devices = {device},
                        .default_configuration = {1, 1}});
  const double time_ms = entry.time_ms * (1 + 0.001 * (round % 3));
  for (ResultRecord result : {timed(1, 2 * time_ms, round), timed(2, time_ms, round)}) {
    result.session = session;
    result.device = device;
    if (entry.time_ms == 0) {
      result.measurement = Measurement::failure(Status::compile_failed, "no such type");
    }
    run.add(result);
  }
}

}  // namespace

Run sample_night(int day, std::span<const SampleEntry> entries) {
  Run run;
  for (const SampleEntry& entry : entries) {
    const std::uint32_t last_round = entry.rechecked ? 2 * heat_count : heat_count;
    for (std::uint32_t round = 0; round <= last_round; ++round) {
      add_round(run, entry, last_of_february_2026 + day * seconds_a_day, round);
    }
  }
  return run;
}

}  // namespace portune::testing
