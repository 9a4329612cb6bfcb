// NVIDIA's management library, where the host has it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace portune::devices {

/// The limit in force on the NVIDIA device at this bus address, in watts.
[[nodiscard]] std::optional<std::uint32_t> nvidia_power_limit(const std::string& bus_address);

}  // namespace portune::devices
