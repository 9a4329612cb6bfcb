#pragma once

namespace portune::devices {

/// Scales a tolerance, so that a device's rounding cannot accept what the host would not.
inline constexpr double rounding_margin = 1 - 1e-6;

}  // namespace portune::devices
