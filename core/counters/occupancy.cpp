#include "core/counters/occupancy.hpp"

#include <algorithm>
#include <cmath>

namespace portune {
namespace {

/// A unit's registers lie in this many files, and a batch takes all of its own from one.
constexpr std::int64_t register_files = 4;
constexpr std::int64_t register_step = 256;

std::int64_t round_up(std::int64_t amount, std::int64_t step) {
  return groups_for(amount, step) * step;
}

/// The step was halved in the generation that began to reserve memory for each group.
std::int64_t local_step(const UnitLimits& unit) {
  return unit.reserved_local_bytes > 0 ? 128 : 256;
}

}  // namespace

std::int64_t local_argument_bytes(const Launch& launch) {
  // A size that has gone negative must not wrap the sum around.
  constexpr std::size_t beyond_any_device = std::size_t{1} << 48U;
  std::size_t bytes = 0;
  for (const Argument& argument : launch.arguments) {
    if (const auto* memory = std::get_if<LocalArgument>(&argument)) {
      bytes += std::min(memory->bytes, beyond_any_device);
    }
  }
  return static_cast<std::int64_t>(bytes);
}

double share_filled(double things, double places) {
  return things / (places * std::ceil(things / places));
}

std::int64_t resident_groups(const UnitLimits& unit, const Footprint& footprint,
                             std::int64_t group_items) {
  std::int64_t batches = unit.items / unit.batch_width;
  if (const std::int64_t registers = footprint.registers.value_or(0); registers > 0) {
    const std::int64_t per_batch = round_up(registers * unit.batch_width, register_step);
    batches = std::min(batches, unit.registers / register_files / per_batch * register_files);
  }
  const std::int64_t groups =
      std::min(unit.groups, batches / groups_for(group_items, unit.batch_width));
  const std::int64_t local_bytes =
      round_up(footprint.local_bytes + unit.reserved_local_bytes, local_step(unit));
  return local_bytes > 0 ? std::min(groups, unit.local_bytes / local_bytes) : groups;
}

double occupancy(const UnitLimits& unit, std::int64_t groups, std::int64_t group_items) {
  return static_cast<double>(groups * round_up(group_items, unit.batch_width)) /
         static_cast<double>(unit.items);
}

}  // namespace portune
