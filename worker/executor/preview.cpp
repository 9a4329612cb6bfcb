#include "worker/executor/preview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "worker/executor/dry_queue.hpp"
#include "worker/executor/resources.hpp"
#include "worker/executor/stages.hpp"

namespace portune::worker {
namespace {

/// What `run` launches on the queue that it is given, up to its first read or a limit.
std::vector<Launch> collect(const Declaration& declaration, Range part, Range stretch,
                            const std::function<void(Queue&)>& run) {
  constexpr std::size_t most_launches = 1000;
  std::vector<Launch> launches;
  DryQueue queue(declaration, part, stretch, [&](const Launch& launch) {
    launches.push_back(launch);
    if (launches.size() == most_launches) {
      throw EndOfDryRun();  // NOLINT(*-exception-baseclass)
    }
  });
  try {
    run(queue);
  } catch (const EndOfDryRun&) {
    return launches;
  }
  return launches;
}

std::vector<Launch> record(const Workload& workload, const Declaration& declaration,
                           const Values& values) {
  const Configuration configuration(declaration.parameters, values);
  const Range whole{0, declaration.extent};
  try {
    return collect(declaration, whole, whole, [&](Queue& queue) {
      const Plan plan = workload.plan(configuration);
      // From the first step straight to the last, which may deal with a remainder.
      for (std::int64_t step = 0; step < plan.steps; step = std::max(step + 1, plan.steps - 1)) {
        for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
          workload.run(configuration, {step, phase}, queue);
        }
      }
    });
  } catch (const InputError& error) {
    throw ConfigurationFailure(Status::invalid, error.what());
  }
}

Geometry geometry_of(std::span<const Launch> launches) {
  std::map<std::pair<std::size_t, std::string_view>, std::uint32_t> kernels;
  Geometry geometry;
  for (const Launch& launch : launches) {
    geometry.emplace_back(Grid::of(launch)).kernel =
        kernels.try_emplace({launch.program, launch.kernel}, kernels.size()).first->second;
  }
  return geometry;
}

}  // namespace

std::optional<BufferId> buffer_behind(const Argument& argument) {
  if (const auto* plain = std::get_if<BufferArgument>(&argument)) {
    return plain->buffer;
  }
  const auto* viewed = std::get_if<ImageArgument>(&argument);
  return viewed != nullptr ? std::optional(viewed->buffer) : std::nullopt;
}

void require_launchable(const Launch& launch, const Site& site) {
  if (const auto obstacle = obstacle_to(Grid::of(launch), site.device->info().limits)) {
    throw at_stage(site, launch.program, {Status::invalid, *obstacle});
  }
  const auto require_buffer = [&](BufferId id) {
    if (id >= site.declaration.buffers.size()) {
      throw std::out_of_range(fmt::format("there is no buffer {}", id));
    }
  };
  for (const Argument& argument : launch.arguments) {
    if (const std::optional<BufferId> id = buffer_behind(argument)) {
      require_buffer(*id);
    }
  }
  for (const Symbol& symbol : launch.symbols) {
    require_buffer(symbol.buffer);
  }
}

std::vector<Launch> preview(const Site& site, const Values& configuration) {
  site.pulse(Activity::compiling);
  std::vector<Launch> launches = record(site.workload, site.declaration, configuration);
  for (const Launch& launch : launches) {
    require_launchable(launch, site);
  }
  return launches;
}

std::vector<Launch> launches_in(const Workload& workload, const Declaration& declaration,
                                const Values& configuration, Position position, Range part,
                                Range stretch) {
  return collect(declaration, part, stretch, [&](Queue& queue) {
    workload.run({declaration.parameters, configuration}, position, queue);
  });
}

std::vector<Geometry> geometries_of(const Workload& workload,
                                    std::span<const Values> configurations) {
  const Declaration declaration = workload.declare();
  std::vector<Geometry> geometries;
  for (const Values& values : configurations) {
    try {
      geometries.push_back(geometry_of(record(workload, declaration, values)));
    } catch (const std::exception&) {
      // Its turn will show why.
      geometries.emplace_back();
    }
  }
  return geometries;
}

}  // namespace portune::worker
