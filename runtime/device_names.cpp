#include "runtime/device_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/results/class_labels.hpp"

namespace portune::runtime {
namespace {

/// Its letters and digits in lower case, whatever the application's locale.
std::string essence_of(std::string_view name) {
  std::string essence;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z') {
      essence += static_cast<char>(letter - 'A' + 'a');
    } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
               static_cast<unsigned char>(letter) > 127) {
      essence += letter;
    }
  }
  return essence;
}

std::vector<std::string> spellings_of(const DeviceClass& device, const std::string& label) {
  const std::string_view kind = device_kind_names.at(static_cast<std::size_t>(device.kind));
  return {label, device.model, device.model + device.backend,
          fmt::format("{}{}{}", device.model, kind, device.backend),
          fmt::format("{}{} compute unit{}", device.model, device.compute_units,
                      device.compute_units == 1 ? "" : "s")};
}

}  // namespace

std::size_t class_named(std::span<const DeviceClass> classes, std::string_view name) {
  const std::vector<std::string> labels = class_labels(classes);
  if (std::ranges::count(labels, name) == 1) {
    return static_cast<std::size_t>(std::ranges::find(labels, name) - labels.begin());
  }
  const std::string wanted = essence_of(name);
  const auto is_wanted = [&](const std::string& spelling) {
    return essence_of(spelling) == wanted;
  };
  std::vector<std::string> fitting;
  std::size_t found = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (std::ranges::any_of(spellings_of(classes[i], labels[i]), is_wanted)) {
      fitting.push_back(labels[i]);
      found = i;
    }
  }
  if (fitting.empty()) {
    throw InputError(fmt::format("nothing is known of a device '{}', only of:\n  {}", name,
                                 fmt::join(labels, "\n  ")));
  }
  if (fitting.size() > 1) {
    throw InputError(fmt::format("the device '{}' could be any of these; name one:\n  {}", name,
                                 fmt::join(fitting, "\n  ")));
  }
  return found;
}

}  // namespace portune::runtime
