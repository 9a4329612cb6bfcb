// What device classes are called in output and in files.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/device_class.hpp"

namespace portune {

/// In the order of DeviceKind.
inline constexpr std::array<std::string_view, 3> device_kind_names = {"cpu", "gpu", "accelerator"};

/// Each class's model, followed by what sets it apart if another of `classes` has that model too:
/// "EPYC 9454 (4 compute units)".
[[nodiscard]] std::vector<std::string> class_labels(std::span<const DeviceClass> classes);

}  // namespace portune
