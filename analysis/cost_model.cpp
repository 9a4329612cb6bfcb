// Times are in nanoseconds, so that an amount over a rate in GB/s or GFLOP/s is one.
#include "analysis/cost_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/counters/attributes.hpp"
#include "core/counters/counts.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/counters/occupancy.hpp"

namespace portune::analysis {
namespace {

// These are the same for every kernel and device. docs/cost-model.md says what they were set on.
/// Vendors' compilers fold additions, shifts and addresses into other instructions.
constexpr double issued_per_instruction = 0.7;
constexpr double instructions_per_slow_one = 8;
/// How many of a batch's instructions are under way at once.
constexpr double independent_instructions = 2;
/// What a global access takes a unit's cache, for each line and for each pass over its banks.
constexpr double passes_per_lookup = 0.75;
constexpr double unit_cache_bytes = 256 * 1024;
/// What a line that has left that cache costs the shared one, and memory.
constexpr double cache_bytes_per_eviction = 64;
constexpr double memory_bytes_per_eviction = 16;
/// How often a work-item moves its private memory, which is too large to stay in a unit's cache.
constexpr double spills_per_item = 4;
/// What a unit holds of a kernel whose registers are not known.
constexpr double usual_resident_batches = 32;

/// What passes through memory passes through the shared cache too, which draws this share of it.
constexpr double cache_share_of_memory_power = 0.3;
// What the parts of the units draw at their peak rates, over the probe's power of arithmetic.
constexpr double issue_power = 0.5;
constexpr double lane_power = 2;
constexpr double unit_memory_power = 0.25;
constexpr double dispatch_power = 0.8;
/// Likewise for a fully occupied unit that is doing we know not what.
constexpr double unknown_work_power = 0.7;

/// The peak rate is of multiply-adds.
constexpr double operations_per_instruction = 2 * notional::batch_items;
constexpr double ns_per_ms = 1e6;

/// Attributes or counters, by name. One that is absent is 0.
class Readings {
 public:
  explicit Readings(std::span<const Counter> counters) : m_counters(counters) {}

  [[nodiscard]] std::optional<double> find(std::string_view name) const {
    return value_of(m_counters, name);
  }
  [[nodiscard]] double operator[](std::string_view name) const { return find(name).value_or(0); }
  [[nodiscard]] double operator[](Count count) const { return (*this)[name_of(count)]; }

  /// How long `amount` takes at the rate with that name. No time if that is not known.
  [[nodiscard]] double time_for(double amount, std::string_view rate) const {
    return (*this)[rate] > 0 ? amount / (*this)[rate] : 0;
  }

 private:
  std::span<const Counter> m_counters;
};

double batches_per_group(const Readings& run) {
  const double items = run[counted::group_x] * run[counted::group_y] * run[counted::group_z];
  return std::max(1.0, std::ceil(items / notional::batch_items));
}

double groups_per_unit(const Readings& run) {
  const double usual = std::floor(usual_resident_batches / batches_per_group(run));
  return std::max(1.0, run.find(counted::resident_groups).value_or(usual));
}

/// What one run asks of a device.
struct Demand {
  double instructions = 0;
  double fp64_instructions = 0;
  /// Of work-items, so without a batch's idle lanes.
  double operations = 0;
  double unit_bytes = 0;
  double cache_bytes = 0;
  double memory_bytes = 0;
};

Demand counted_demand(const Readings& run) {
  using enum Count;
  const double spilt_bytes = spills_per_item * run[counted::private_memory] * run[work_items];
  // A line that is used piece by piece has gone in between, if the unit's groups overfill its
  // cache.
  const double fill = run[group_footprint_bytes] / std::max(run[work_groups], 1.0) *
                      groups_per_unit(run) / unit_cache_bytes;
  const double evictions = run[group_line_revisits] * fill * fill / (1 + fill * fill);
  // Counts without the passes have one for each line.
  const double lookups = run[batch_global_lines] +
                         run.find(name_of(batch_global_passes)).value_or(run[batch_global_lines]);
  return {
      .instructions =
          issued_per_instruction *
          (run[batch_instructions] + instructions_per_slow_one * run[batch_slow_instructions]),
      .fp64_instructions = run[batch_fp64_instructions],
      .operations = run[fp32_operations] + run[fp64_operations] + run[integer_operations],
      .unit_bytes = (passes_per_lookup * lookups + run[batch_local_passes]) * notional::line_bytes,
      .cache_bytes =
          run[group_footprint_bytes] + spilt_bytes + evictions * cache_bytes_per_eviction,
      .memory_bytes = run[compulsory_bytes] + spilt_bytes + evictions * memory_bytes_per_eviction};
}

Demand declared_demand(const std::optional<Work>& work, const Readings& run) {
  // Declared bytes do not fall when steps are fused, but the launches' arguments do.
  const std::optional<double> arguments = run.find(counted::arguments);
  const double declared = work && work->bytes > 0 ? work->bytes : arguments.value_or(0);
  const double bytes = std::min(declared, arguments.value_or(declared));
  const double operations = work ? work->operations : 0;
  return {.instructions =
              operations / operations_per_instruction / run.find(counted::batch_use).value_or(1),
          .operations = operations,
          .cache_bytes = bytes,
          .memory_bytes = bytes};
}

/// How long each part of a device is busy.
struct Load {
  double issue = 0;
  double unit_memory = 0;
  double cache = 0;
  double memory = 0;
  double dispatch = 0;
  double launching = 0;
};

Load load_from(const Demand& demand, const Readings& device, const Readings& run) {
  return {.issue = operations_per_instruction *
                   std::max(device.time_for(demand.instructions, attribute::fp32_interleaved_rate),
                            device.time_for(demand.fp64_instructions, attribute::fp64_rate)),
          .unit_memory = device.time_for(demand.unit_bytes, attribute::local_bandwidth),
          .cache = device.time_for(demand.cache_bytes, attribute::cache_bandwidth),
          .memory = device.time_for(demand.memory_bytes, attribute::global_bandwidth),
          .dispatch = run[counted::groups] * device[attribute::group_time],
          .launching = run[counted::launches] * device[attribute::launch_time] * 1e3};
}

/// What batches go through, one thing after another.
struct Chain {
  double instructions = 0;
  double passes = 0;
  double near_waits = 0;
  double miss_waits = 0;
  /// Each begins with a wait for memory.
  double starts = 0;
};

/// On a unit that has nothing else to do.
double time_along(const Chain& chain, const Readings& device, double units) {
  // A lone batch issues as much more slowly than a full unit as it takes batches to fill one.
  const double issuing = device.time_for(chain.instructions * operations_per_instruction * units,
                                         attribute::fp32_interleaved_rate) *
                         device[attribute::arithmetic_saturation] / independent_instructions;
  return issuing +
         device.time_for(chain.passes * notional::line_bytes * units, attribute::local_bandwidth) +
         chain.near_waits * device[attribute::local_latency] +
         chain.miss_waits * device[attribute::cache_latency] +
         chain.starts * device[attribute::global_latency];
}

/// How long the run would take if no part were ever too busy: by Little's law, the time that all
/// batches spend on their units, over how many are there at once.
double waiting_time(const Demand& demand, const Readings& device, double units,
                    const Readings& run) {
  using enum Count;
  const double groups = groups_per_unit(run);
  const double batches = batches_per_group(run);
  const Chain all{
      .instructions = demand.instructions,
      .passes = run[batch_global_lines] + run[batch_local_passes],
      .near_waits = run[batch_load_waits] + run[batch_local_waits] + run[batch_barriers],
      .miss_waits = run[batch_miss_waits],
      .starts = std::max(run[counted::groups], run[counted::items] / notional::batch_items)};
  // A group keeps its place until its last batch ends.
  return time_along(all, device, units) / (batches * groups * units) * (1 + 1 / groups);
}

/// No launch ends before one group has gone all its way, however many units there are.
double span_time(const Readings& device, double units, const Readings& run) {
  using enum Count;
  return time_along({.instructions = issued_per_instruction * run[span_instructions],
                     .passes = run[span_passes],
                     .near_waits = run[span_near_waits],
                     .miss_waits = run[span_miss_waits],
                     .starts = run[counted::launches]},
                    device, units);
}

/// The share of the units that have groups, as the last wave of each launch leaves some without.
double unit_load(const Readings& run, double units) {
  const double groups = run[counted::groups] / std::max(run[counted::launches], 1.0);
  return run.find(counted::unit_load).value_or(groups > 0 ? share_filled(groups, units) : 1);
}

}  // namespace

bool has_counts(std::span<const Counter> counters) {
  return value_of(counters, name_of(Count::batch_instructions)).has_value();
}

std::vector<Counter> for_any_class(std::vector<Counter> counters) {
  constexpr std::array geometry = {counted::launches, counted::groups,  counted::items,
                                   counted::group_x,  counted::group_y, counted::group_z};
  std::erase_if(counters, [&](const Counter& counter) {
    return std::ranges::count(count_names, counter.name) == 0 &&
           std::ranges::count(geometry, counter.name) == 0;
  });
  return counters;
}

std::optional<double> estimate_time_ms(std::span<const Counter> attributes,
                                       std::uint32_t compute_units,
                                       std::span<const Counter> counters) {
  const Readings device(attributes);
  const Readings run(counters);
  if (device[attribute::global_bandwidth] <= 0 || device[attribute::fp32_interleaved_rate] <= 0 ||
      compute_units == 0 || !has_counts(counters)) {
    return std::nullopt;
  }
  const Demand demand = counted_demand(run);
  const Load load = load_from(demand, device, run);
  const double share = unit_load(run, compute_units);
  // The limits overlap, but never perfectly: the largest decides, and others near it add a little.
  double cubes = 0;
  for (const double limit : {load.issue / share, load.unit_memory / share, load.cache / share,
                             load.memory, load.dispatch}) {
    cubes += limit * limit * limit;
  }
  const double flowing =
      std::hypot(std::cbrt(cubes), waiting_time(demand, device, compute_units, run));
  return (flowing + span_time(device, compute_units, run) + load.launching) / ns_per_ms;
}

std::optional<double> estimate_power_w(std::span<const Counter> attributes,
                                       const std::optional<Work>& work,
                                       std::span<const Counter> counters, double time_ms) {
  const Readings device(attributes);
  const Readings run(counters);
  const std::optional<double> base = device.find(attribute::base_power);
  if (!base) {
    return std::nullopt;
  }
  const auto use = [&](double busy_ns) {
    return busy_ns > 0 ? std::min(1.0, busy_ns / (time_ms * ns_per_ms)) : 0;
  };
  const auto above_base = [&](std::string_view at_peak) {
    return std::max(0.0, device[at_peak] - *base);
  };
  Demand demand = has_counts(counters) ? counted_demand(run) : declared_demand(work, run);
  // A byte that the cache supplies draws only the cache's share.
  demand.memory_bytes =
      std::lerp(demand.memory_bytes, demand.cache_bytes, cache_share_of_memory_power);
  const Load load = load_from(demand, device, run);
  double in_units =
      issue_power * use(load.issue) + unit_memory_power * use(load.unit_memory) +
      lane_power * use(device.time_for(demand.operations, attribute::fp32_interleaved_rate));
  if (!has_counts(counters)) {
    // The time that nothing else explains is spent in the units, busier the more they hold.
    const double unexplained = (1 - use(load.memory + load.launching)) * run[counted::unit_load];
    in_units =
        std::max(in_units, unknown_work_power * std::sqrt(run[counted::occupancy]) * unexplained);
  }
  // Short-lived groups set up and fetch their rims over and over.
  in_units += dispatch_power * std::sqrt(use(load.dispatch));
  return *base + use(load.memory) * above_base(attribute::memory_power) +
         in_units * above_base(attribute::arithmetic_power);
}

}  // namespace portune::analysis
