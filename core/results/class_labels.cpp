#include "core/results/class_labels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace portune {
namespace {

/// Everything about a class but its model, each as a phrase; empty where unknown.
std::vector<std::string> traits_of(const DeviceClass& device) {
  return {std::string(device_kind_names.at(static_cast<std::size_t>(device.kind))),
          device.backend,
          device.runtime,
          device.driver.empty() ? "" : "driver " + device.driver,
          device.compute_units == 0 ? ""
                                    : fmt::format("{} compute unit{}", device.compute_units,
                                                  device.compute_units == 1 ? "" : "s"),
          device.power_limit_w == 0 ? "" : fmt::format("{} W", device.power_limit_w)};
}

std::string label_of(const DeviceClass& device, std::span<const DeviceClass> classes) {
  const std::vector<std::string> traits = traits_of(device);
  std::vector<std::string> telling;
  for (std::size_t i = 0; i < traits.size(); ++i) {
    const auto differs = [&](const DeviceClass& other) {
      // That two back ends have different drivers goes without saying.
      const bool is_comparable = other.backend == device.backend || traits[i] == device.backend;
      return other.model == device.model && is_comparable && traits_of(other)[i] != traits[i];
    };
    if (!traits[i].empty() && std::ranges::any_of(classes, differs)) {
      telling.push_back(traits[i]);
    }
  }
  return telling.empty() ? device.model
                         : fmt::format("{} ({})", device.model, fmt::join(telling, ", "));
}

}  // namespace

std::vector<std::string> class_labels(std::span<const DeviceClass> classes) {
  std::vector<std::string> labels;
  labels.reserve(classes.size());
  for (const DeviceClass& device : classes) {
    labels.push_back(label_of(device, classes));
  }
  return labels;
}

}  // namespace portune
