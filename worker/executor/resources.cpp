#include "worker/executor/resources.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/counters/occupancy.hpp"
#include "devices/vendor.hpp"

namespace portune::worker {
namespace {

std::optional<std::string> shortage_of_local_memory(std::int64_t bytes,
                                                    const DeviceLimits& limits) {
  if (std::cmp_less_equal(bytes, limits.local_bytes)) {
    return std::nullopt;
  }
  return fmt::format("needs {} bytes of local memory; the device has {}", bytes,
                     limits.local_bytes);
}

}  // namespace

std::optional<std::string> obstacle_to(const Grid& grid, const DeviceLimits& limits) {
  const auto [x, y, z] = grid.group_size;
  for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
    const std::int64_t size = grid.group_size.*axis;
    const std::int64_t groups = grid.groups.*axis;
    if (size < 1 || groups < 1 || groups > std::numeric_limits<std::int64_t>::max() / size) {
      return fmt::format("cannot launch {}x{}x{} work-groups of {}x{}x{}", grid.groups.x,
                         grid.groups.y, grid.groups.z, x, y, z);
    }
    if (size > limits.group_size.*axis) {
      return fmt::format("a work-group of {}x{}x{} is past the device's limit of {}x{}x{}", x, y, z,
                         limits.group_size.x, limits.group_size.y, limits.group_size.z);
    }
  }
  if (x * y * z > limits.group_items) {
    return fmt::format("a work-group of {} items is past the device's limit of {}", x * y * z,
                       limits.group_items);
  }
  return shortage_of_local_memory(grid.local_bytes, limits);
}

void require_resources(const Launch& launch, const Footprint& footprint, const DeviceInfo& device) {
  // NVIDIA's OpenCL holds only arguments to the limit that it states. A kernel's own arrays may be
  // as large as its compiler accepts.
  const bool is_exempt = devices::is_nvidia(device) && local_argument_bytes(launch) == 0;
  if (const auto shortage = shortage_of_local_memory(footprint.local_bytes, device.limits);
      shortage && !is_exempt) {
    throw ConfigurationFailure(Status::invalid, *shortage);
  }
  const std::int64_t items = volume(launch.group_size);
  if (device.unit && footprint.registers &&
      resident_groups(*device.unit, {.registers = footprint.registers}, items) == 0) {
    throw ConfigurationFailure(
        Status::invalid,
        fmt::format("kernel '{}' has {} registers, too many for work-groups of {} items",
                    launch.kernel, *footprint.registers, items));
  }
}

}  // namespace portune::worker
