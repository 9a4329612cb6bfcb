#include "worker/executor/launch_counters.hpp"

#include <algorithm>
#include <utility>

#include "core/counters/launch_counter_names.hpp"
#include "core/counters/occupancy.hpp"
#include "devices/vendor.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {
namespace {

using Shape = RunTally::Shape;

Counter counter(std::string_view name, std::string unit, auto value,
                std::string source = "portune") {
  return {std::string(name), std::move(unit), std::move(source), static_cast<double>(value)};
}

/// The copies are those that Measurement::transfer_ms times.
std::vector<Counter> bytes_moved(const Declaration& declaration, const RunTally& tally) {
  std::uint64_t uploaded = tally.written_bytes;
  std::uint64_t downloaded = tally.read_bytes;
  for (const Buffer& buffer : declaration.buffers) {
    uploaded += buffer.access != Access::write_only ? bytes_of(buffer) : 0;
    downloaded += is_checked_output(buffer) ? bytes_of(buffer) : 0;
  }
  return {counter(counted::upload, "B", uploaded), counter(counted::download, "B", downloaded),
          counter(counted::arguments, "B", tally.argument_bytes)};
}

std::vector<Counter> totals(std::span<const Shape> shapes) {
  double groups = 0;
  double items = 0;
  double item_places = 0;
  for (const Shape& shape : shapes) {
    groups += shape.groups;
    items += shape.items();
    item_places += shape.places * real_volume(shape.first.group_size);
  }
  return {counter(counted::groups, "count", groups), counter(counted::items, "count", items),
          counter(counted::unit_load, "ratio", items / item_places)};
}

std::vector<Counter> resources(const Footprint& footprint, const std::string& source) {
  std::vector<Counter> counters{counter(counted::local_memory, "B", footprint.local_bytes, source)};
  if (footprint.private_bytes) {
    counters.push_back(counter(counted::private_memory, "B", *footprint.private_bytes, source));
  }
  if (footprint.registers) {
    counters.push_back(counter(counted::registers, "count", *footprint.registers, source));
  }
  return counters;
}

std::vector<Counter> residence(const Extent& size, const Footprint& footprint,
                               const std::optional<UnitLimits>& unit) {
  std::vector<Counter> counters{counter(counted::group_x, "count", size.x),
                                counter(counted::group_y, "count", size.y),
                                counter(counted::group_z, "count", size.z)};
  if (unit) {
    const auto width = static_cast<double>(unit->batch_width);
    counters.push_back(
        counter(counted::batch_use, "ratio", share_filled(real_volume(size), width)));
  }
  if (unit && footprint.registers) {
    const std::int64_t groups = resident_groups(*unit, footprint, volume(size));
    counters.push_back(counter(counted::resident_groups, "count", groups));
    counters.push_back(
        counter(counted::occupancy, "ratio", occupancy(*unit, groups, volume(size))));
  }
  return counters;
}

}  // namespace

std::vector<Counter> launch_counters(const Site& site, const BuiltPrograms& programs,
                                     const RunTimes& run) {
  std::vector<Counter> counters{counter(counted::launches, "count", run.launches)};
  merge_counters(counters, bytes_moved(site.declaration, run.tally));
  const std::vector<Shape>& shapes = run.tally.shapes;
  if (shapes.empty()) {
    return counters;
  }
  merge_counters(counters, totals(shapes));
  const DeviceInfo& device = site.device->info();
  const Shape& main = *std::ranges::max_element(shapes, {}, &Shape::items);
  for (const Shape& shape : shapes) {
    const Footprint footprint = programs[shape.first.program].module->footprint(shape.first);
    merge_counters(counters, resources(footprint, device.device_class.backend));
    if (&shape == &main) {
      merge_counters(counters, residence(shape.first.group_size, footprint, device.unit));
    }
  }
  return counters;
}

std::vector<devices::Offer> launch_counter_offers(const DeviceInfo& device) {
  const auto offer = [](const std::string& source, std::initializer_list<std::string_view> names,
                        const char* obstacle) {
    return devices::Offer{source, {names.begin(), names.end()}, obstacle};
  };
  const std::string& backend = device.device_class.backend;
  return {offer("portune",
                {counted::launches, counted::groups, counted::items, counted::unit_load,
                 counted::group_x, counted::group_y, counted::group_z, counted::upload,
                 counted::download, counted::arguments},
                ""),
          offer("portune", {counted::batch_use, counted::resident_groups, counted::occupancy},
                device.unit ? "" : "the runtime does not tell what a compute unit can hold"),
          offer(backend, {counted::local_memory}, ""),
          offer(backend, {counted::private_memory},
                device.compiles_at_launch ? "PoCL reports the same number for every kernel" : ""),
          offer(backend, {counted::registers},
                devices::is_nvidia(device) ? "" : "only NVIDIA's compiler reports them")};
}

}  // namespace portune::worker
