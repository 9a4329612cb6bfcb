// Classes of device as the rule matches them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/lookup/rule/devices.h"
#include "core/device_class.hpp"

namespace portune::analysis::lookup {

/// By its kind where that is known, and otherwise by its name.
[[nodiscard]] int family_of(const DeviceClass& device_class);

/// It points into its arguments.
[[nodiscard]] portune_rule_device rule_device(const DeviceClass& device_class,
                                              const std::string& label);

/// The positions of `classes`, in the order in which they serve a name that fits several: OpenCL
/// first, then those with more compute units, and then the later.
[[nodiscard]] std::vector<std::size_t> by_preference(std::span<const DeviceClass> classes);

}  // namespace portune::analysis::lookup
