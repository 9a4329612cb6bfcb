#include "worker/executor/stages.hpp"

#include "core/stage_times.hpp"
#include "core/statistics.hpp"

namespace portune::worker {

ConfigurationFailure at_stage(const Site& site, std::size_t program,
                              const ConfigurationFailure& failure) {
  if (program >= site.stages.size()) {
    return failure;
  }
  return {failure.status(), "launch '" + site.stages[program].name + "': " + failure.what()};
}

StageTimes stage_times(const Site& site, std::span<const std::size_t> programs) {
  const std::span<const Milliseconds> launches = site.device->launch_times();
  StageTimes times(site.stages.size());
  for (std::size_t i = 0; i < programs.size() && i < launches.size(); ++i) {
    times.at(programs[i]) += launches[i].count();
  }
  return times;
}

std::vector<Counter> stage_counters(const Site& site, std::span<const StageTimes> runs) {
  std::vector<Counter> counters;
  for (std::size_t stage = 0; stage < site.stages.size(); ++stage) {
    std::vector<double> samples_ms;
    for (const StageTimes& run : runs) {
      samples_ms.push_back(run.at(stage));
    }
    counters.push_back({stage_time_name(site.stages[stage].name), "ms",
                        std::string(stage_time_source), median(samples_ms)});
  }
  return counters;
}

}  // namespace portune::worker
