#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

namespace portune::stencil::host {

constexpr float any_margin = std::numeric_limits<float>::infinity();

/// The margin that admits one pixel where the other is expected.
template <class T>
[[nodiscard]] float distance_between(T a, T b) {
  if constexpr (std::integral<T>) {
    const std::uint64_t gap =
        static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
    // Large gaps must not be rounded down.
    return static_cast<float>(gap + (gap >> 23U));
  } else {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
      return 0;
    }
    return std::isnan(a - b) ? any_margin : static_cast<float>(std::abs(a - b));
  }
}

}  // namespace portune::stencil::host
