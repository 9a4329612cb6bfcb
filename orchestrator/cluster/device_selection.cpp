#include "orchestrator/cluster/device_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/language.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"

namespace portune::orchestrator {
namespace {

bool allows(const DeviceChoice& choice, Language language) {
  return choice.languages.empty() || std::ranges::count(choice.languages, language) > 0;
}

bool matches(const std::string& selector, const PlannedDevice& device, const DeviceChoice& choice) {
  const DeviceInfo& info = device.placed.info;
  const DeviceClass& kind = info.device_class;
  const auto is_kind = [&](std::string_view name) { return boost::iequals(selector, name); };
  if (std::ranges::any_of(device_kind_names, is_kind)) {
    return is_kind(device_kind_names.at(static_cast<std::size_t>(kind.kind)));
  }
  // To a problem that has no CUDA kernel, "cuda" is only a part of the name of NVIDIA's runtime.
  if (is_kind("opencl") || (is_kind("cuda") && allows(choice, Language::cuda) && !choice.program)) {
    return is_kind(kind.backend);
  }
  // Longer numbers are models, as in "4090".
  if (const auto wanted = parse_number<std::size_t>(selector); wanted && selector.size() < 3) {
    return *wanted == device.placed.slot;
  }
  return selector == "all" || is_kind(kind.backend) ||
         std::ranges::any_of(
             std::array{&kind.model, &kind.runtime, &device.host, &info.address, &info.bus_address},
             [&](const std::string* text) { return boost::icontains(*text, selector); });
}

std::string advice_for(const DeviceChoice& choice) {
  if (!choice.selectors.empty()) {
    return "choose other --devices";
  }
  return choice.languages.front() == Language::cuda
             ? "it takes an NVIDIA card, its driver, and the toolkit's NVRTC (libnvrtc) on the "
               "loader's path, in $CUDA_HOME or in /usr/local/cuda"
             : "install the card's OpenCL driver, or pocl-opencl-icd for the CPU";
}

}  // namespace

void select_devices(std::vector<Host>& hosts, const DeviceChoice& choice) {
  const std::vector<std::string>& selectors = choice.selectors;
  std::set<std::string> unmatched(selectors.begin(), selectors.end());
  std::set<std::string> models;
  for (Host& host : hosts) {
    std::vector<PlannedDevice> chosen;
    for (PlannedDevice& device : host.devices) {
      models.insert(device.placed.info.device_class.model);
      bool wanted = selectors.empty();
      for (const std::string& selector : selectors) {
        if (matches(selector, device, choice)) {
          unmatched.erase(selector);
          wanted = true;
        }
      }
      if (wanted) {
        chosen.push_back(std::move(device));
      }
    }
    host.devices = std::move(chosen);
  }
  if (!unmatched.empty() && !models.empty()) {
    throw InputError(fmt::format("--devices: no device matches '{}'; there is {}",
                                 *unmatched.begin(), fmt::join(models, ", ")));
  }
}

std::vector<std::string> leave_out_unusable(std::vector<Host>& hosts, const DeviceChoice& choice) {
  std::map<std::string, std::set<std::string>> hosts_by_model;
  bool any_left = false;
  for (Host& host : hosts) {
    const auto unusable = std::ranges::stable_partition(
        host.devices,
        [&](const PlannedDevice& device) { return allows(choice, device.placed.info.language); });
    for (const PlannedDevice& device : unusable) {
      if (std::none_of(host.devices.begin(), unusable.begin(), [&](const PlannedDevice& used) {
            return used.placed.card == device.placed.card;
          })) {
        const DeviceInfo& info = device.placed.info;
        hosts_by_model[fmt::format("{} ({})", info.device_class.model, to_text(info.language))]
            .insert(host.name);
      }
    }
    host.devices.erase(unusable.begin(), unusable.end());
    any_left = any_left || !host.devices.empty();
  }
  std::vector<std::string> left_out;
  left_out.reserve(hosts_by_model.size());
  for (const auto& [model, names] : hosts_by_model) {
    left_out.push_back(
        fmt::format("{} on {}", model,
                    names.size() == 1 ? *names.begin() : fmt::format("{} hosts", names.size())));
  }
  const std::string reason = "the problem has kernels only in " + to_text(choice.languages);
  if (!any_left && !left_out.empty()) {
    throw InputError(fmt::format("{}, which cannot run on {}; {}", reason,
                                 fmt::join(left_out, " or "), advice_for(choice)));
  }
  for (std::string& note : left_out) {
    note += " is left out, since " + reason;
  }
  return left_out;
}

}  // namespace portune::orchestrator
