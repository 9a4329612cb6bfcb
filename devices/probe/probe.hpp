// Microbenchmarks that find a device's attributes. docs/probing.md defines each.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "devices/instruments/instrument.hpp"

namespace portune::devices::probe {

/// Raise it with any change that could move an attribute, so that cached ones are measured again.
inline constexpr std::uint32_t method_version = 5;

/// Does all the compiling. It times nothing, and launches nothing on a card, so it needs no turn.
[[nodiscard]] std::unique_ptr<Module> build_kernels(Device& device);

struct Findings {
  std::vector<Counter> attributes;
  /// Why some are missing that another probe might find; empty if none is.
  std::string gap;
};

/// Wants the device to itself for a few seconds. `meter` is null where there is no sensor. Throws
/// ConfigurationFailure if the device fails a kernel, or gets its result wrong.
[[nodiscard]] Findings measure_attributes(Device& device, Module& kernels, Instrument* meter);

}  // namespace portune::devices::probe
