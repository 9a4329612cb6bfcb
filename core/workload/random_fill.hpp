// Random data that is the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "portune/random.hpp"

namespace portune {

/// Uniform on [0, limit).
template <class Real>
void fill_with_random_reals(std::span<Real> values, double limit, std::uint64_t seed) {
  const auto excluded = static_cast<Real>(limit);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Rounding to a narrow type can reach the limit itself.
    const auto value = static_cast<Real>(random_unit(seed, i) * limit);
    values[i] = value < excluded ? value : Real{};
  }
}

}  // namespace portune
