#include "analysis/lookup/device_list.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace portune::analysis::lookup {

int family_of(const DeviceClass& device_class) {
  const int named = portune_rule_family_of(device_class.model.c_str());
  if (device_class.kind == DeviceKind::cpu) {
    return portune_rule_cpu;
  }
  const bool is_misnamed = device_class.kind == DeviceKind::gpu &&
                           (named == portune_rule_cpu || named == portune_rule_no_family);
  return is_misnamed ? portune_rule_other_gpu : named;
}

portune_rule_device rule_device(const DeviceClass& device_class, const std::string& label) {
  return {label.c_str(), device_class.model.c_str(), family_of(device_class),
          portune_rule_backend_of(device_class.backend.c_str()),
          static_cast<int>(device_class.compute_units)};
}

std::vector<std::size_t> by_preference(std::span<const DeviceClass> classes) {
  std::vector<std::size_t> order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t i) {
    return std::tuple(classes[i].backend == "opencl", classes[i].compute_units, i);
  });
  return order;
}

}  // namespace portune::analysis::lookup
