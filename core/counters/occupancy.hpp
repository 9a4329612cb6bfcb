// How well a launch fills a device.
#pragma once

#include <cstdint>

#include "core/device.hpp"

namespace portune {

[[nodiscard]] constexpr std::int64_t volume(const Extent& extent) {
  return extent.x * extent.y * extent.z;
}

/// For an extent that no limit has been applied to, whose volume may not fit an integer.
[[nodiscard]] constexpr double real_volume(const Extent& extent) {
  return static_cast<double>(extent.x) * static_cast<double>(extent.y) *
         static_cast<double>(extent.z);
}

/// What the launch adds to its kernel's own local memory.
[[nodiscard]] std::int64_t local_argument_bytes(const Launch& launch);

/// The share of `places` that are busy when `things` take turns on them, such as groups on compute
/// units or items in a batch.
[[nodiscard]] double share_filled(double things, double places);

/// How many groups one unit holds at once; 0 if it cannot hold any. Resources are handed out in
/// NVIDIA's steps. Registers that are not known set no limit.
[[nodiscard]] std::int64_t resident_groups(const UnitLimits& unit, const Footprint& footprint,
                                           std::int64_t group_items);

/// The share of a unit's places for batches that so many groups take.
[[nodiscard]] double occupancy(const UnitLimits& unit, std::int64_t groups,
                               std::int64_t group_items);

}  // namespace portune
