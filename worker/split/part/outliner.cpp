#include "worker/split/part/outliner.hpp"

#include <fmt/core.h>

#include <functional>

#include "core/counters/occupancy.hpp"
#include "core/error.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/preview.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker::splitting {
namespace {

/// The distance between two sizes of a part at which a launch gains work-groups. That is not where
/// it first does, if it also computes a slice of its halo.
std::int64_t period_of(const std::function<double(std::int64_t)>& groups_for_slices,
                       std::int64_t extent) {
  const auto next_gain = [&](std::int64_t slices) {
    const double groups = groups_for_slices(slices);
    return first_where({slices + 1, extent + 1},
                       [&](std::int64_t more) { return groups_for_slices(more) > groups; });
  };
  const std::int64_t first = next_gain(1);
  if (first > extent) {
    return 1;
  }
  const std::int64_t second = next_gain(first);
  return second > extent ? first - 1 : second - first;
}

void require_sound(const Plan& plan, const Declaration& declaration) {
  if (plan.steps < 1 || plan.phases.empty()) {
    throw InputError(
        fmt::format("the plan of {} has {} steps of {} phases, so there is nothing to run",
                    declaration.name, plan.steps, plan.phases.size()));
  }
  for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
    for (const BufferId id : plan.phases[phase].shares) {
      if (id >= declaration.buffers.size()) {
        throw InputError(fmt::format("phase {} of {} shares buffer {}, and there are only {}",
                                     phase, declaration.name, id, declaration.buffers.size()));
      }
    }
  }
}

}  // namespace

Outline outline_of(const Workload& workload, const Declaration& declaration,
                   const Values& configuration) {
  Outline outline{.extent = declaration.extent,
                  .buffers = declaration.buffers,
                  .plan = workload.plan({declaration.parameters, configuration})};
  require_sound(outline.plan, declaration);
  for (BufferId id = 0; id < declaration.buffers.size(); ++id) {
    if (const Buffer& buffer = declaration.buffers[id]; is_checked_output(buffer)) {
      outline.outputs.push_back(id);
      outline.unreferenced += buffer.check.expected == Expected::reference ? 0U : 1U;
    }
  }
  for (std::size_t i = 0; i < declaration.parameters.size(); ++i) {
    if (declaration.parameters[i].uniform) {
      outline.uniform_values.push_back(configuration.at(i));
    }
  }

  const auto launches = [&](std::size_t phase, std::int64_t slices) {
    return launches_in(workload, declaration, configuration, {outline.plan.steps / 2, phase},
                       {0, slices}, {0, slices});
  };
  struct {
    std::size_t phase = 0;
    std::size_t position = 0;
    double items = 0;
  } largest;
  for (std::size_t phase = 0; phase < outline.plan.phases.size(); ++phase) {
    const std::vector<Launch> all = launches(phase, outline.extent);
    outline.launches.push_back(std::ssize(all));
    for (std::size_t i = 0; i < all.size(); ++i) {
      const double items = real_volume(all[i].groups) * real_volume(all[i].group_size);
      if (items > largest.items) {
        largest = {phase, i, items};
      }
    }
  }
  if (largest.items > 0) {
    outline.granularity = period_of(
        [&](std::int64_t slices) {
          const std::vector<Launch> all = launches(largest.phase, slices);
          return largest.position < all.size() ? real_volume(all[largest.position].groups) : 0;
        },
        outline.extent);
  }
  return outline;
}

}  // namespace portune::worker::splitting
