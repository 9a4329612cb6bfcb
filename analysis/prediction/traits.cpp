#include "analysis/prediction/traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "core/counters/counts.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/results/imported.hpp"

namespace portune::analysis {
namespace {

constexpr std::array<std::string_view, 4> units_of_totals = {"count", "B", "ms", "J"};
constexpr std::array of_one_kernel = {
    counted::registers, counted::local_memory, counted::private_memory, counted::group_x,
    counted::group_y,   counted::group_z,      counted::resident_groups};
/// They say nothing of what a launch does.
constexpr std::array beside_launches = {counted::launches, counted::upload, counted::download,
                                        simulated_share};

}  // namespace

Traits traits_of(const Observation& observation) {
  const double launches = launches_of(observation);
  Traits traits{.time_ms = observation.time_ms / launches};
  for (const Counter& counter : observation.counters) {
    if (std::isfinite(counter.value) && (is_imported(observation.device) ||
                                         std::ranges::count(beside_launches, counter.name) == 0)) {
      traits.counters[counter.name] = counter.value / (is_total(counter) ? launches : 1);
    }
  }
  if (const std::optional<Work>& work = observation.extent.work) {
    traits.counters["work_bytes"] = work->bytes / launches;
    traits.counters["work_operations"] = work->operations / launches;
  }
  return traits;
}

double launches_of(const Observation& observation) {
  return is_imported(observation.device)
             ? 1
             : std::max(1.0, value_of(observation.counters, counted::launches).value_or(1));
}

bool is_generated(const Observation& observation) {
  return observation.workload.starts_with("synthetic/");
}

bool is_total(const Counter& counter) {
  return std::ranges::count(units_of_totals, counter.unit) > 0 &&
         std::ranges::count(of_one_kernel, counter.name) == 0;
}

}  // namespace portune::analysis
