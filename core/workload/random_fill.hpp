// Random data that is the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "portune/random.hpp"

namespace portune {

/// Uniform on [minimum, limit).
template <class Real>
void fill_with_random_reals(std::span<Real> values, double limit, std::uint64_t seed,
                            double minimum = 0) {
  const auto excluded = static_cast<Real>(limit);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Rounding to a narrow type can reach the limit itself.
    const auto value = static_cast<Real>(minimum + random_unit(seed, i) * (limit - minimum));
    values[i] = value < excluded ? value : static_cast<Real>(minimum);
  }
}

}  // namespace portune
