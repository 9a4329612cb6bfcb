// What can be read from a compiler's messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/device.hpp"

namespace portune::devices {

/// The line that best says why a build failed; empty if the log is.
[[nodiscard]] std::string first_error(std::string_view log);

[[nodiscard]] bool names_an_error(std::string_view log);

/// Whether the build failed because the kernel needs more of a resource than the device has.
[[nodiscard]] bool exceeds_device(std::string_view log);

/// What a failed build comes to. `otherwise` is the reason if the log is empty.
[[nodiscard]] ConfigurationFailure build_failure(std::string_view log,
                                                 const std::string& otherwise);

/// The most registers that NVIDIA's assembler gave any kernel.
[[nodiscard]] std::optional<int> registers_used(std::string_view log);

}  // namespace portune::devices
