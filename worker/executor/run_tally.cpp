#include "worker/executor/run_tally.hpp"

#include <algorithm>
#include <cmath>

#include "core/counters/occupancy.hpp"
#include "worker/executor/preview.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {

double RunTally::Shape::items() const {
  return groups * static_cast<double>(volume(first.group_size));
}

void RunTally::add(const Launch& launch, const Site& site) {
  const std::int64_t local_bytes = local_argument_bytes(launch);
  const auto known = std::ranges::find_if(shapes, [&](const Shape& shape) {
    const Launch& first = shape.first;
    return first.group_size == launch.group_size && first.program == launch.program &&
           first.kernel == launch.kernel && local_argument_bytes(first) == local_bytes;
  });
  Shape& shape = known != shapes.end() ? *known : shapes.emplace_back(Shape{launch});
  const double groups = real_volume(launch.groups);
  const double units = site.device->info().device_class.compute_units;
  shape.groups += groups;
  shape.places += units * std::ceil(groups / units);

  const std::vector<Argument>& arguments = launch.arguments;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    const std::optional<BufferId> id = buffer_behind(*argument);
    if (id && std::ranges::find(arguments.begin(), argument, id, buffer_behind) == argument) {
      argument_bytes += bytes_of(site.declaration.buffers[*id]);
    }
  }
}

}  // namespace portune::worker
