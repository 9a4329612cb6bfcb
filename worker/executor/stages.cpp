#include "worker/executor/stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/counters/stage_times.hpp"
#include "core/support/statistics.hpp"
#include "worker/executor/dry_queue.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

ConfigurationFailure at_stage(const Site& site, std::size_t program,
                              const ConfigurationFailure& failure) {
  if (program >= site.stages.size()) {
    return failure;
  }
  return {failure.status(), at_launch(site.stages[program].name, failure.what())};
}

std::string launches_given(const Site& site, const Values& configuration, BufferId id) {
  if (site.stages.empty()) {
    return "";
  }
  std::vector<std::string> names;
  DryQueue queue(site.declaration, site.whole(), site.whole(), [&](const Launch& launch) {
    const std::string& name = site.stages.at(launch.program).name;
    if (std::ranges::count(launch.arguments, buffer(id)) > 0 &&
        std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  });
  site.workload.run(site.view(configuration), {}, queue);
  if (names.empty()) {
    return "";
  }
  return fmt::format("; {} is passed to launch{} '{}'", site.declaration.buffers[id].name,
                     names.size() > 1 ? "es" : "", fmt::join(names, "', '"));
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
