// Which class of device an application means by a name.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "core/device_class.hpp"

namespace portune::runtime {

/// `name` is a class's label, or its model alone or followed by "(gpu, cuda)" or "(4 compute
/// units)". Case, spaces and punctuation do not count. Throws InputError, listing the labels,
/// unless it fits exactly one.
[[nodiscard]] std::size_t class_named(std::span<const DeviceClass> classes, std::string_view name);

}  // namespace portune::runtime
