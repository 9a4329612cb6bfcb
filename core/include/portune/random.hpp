// Random numbers that are the same on every machine, which <random>'s distributions are not.
#pragma once

#include <cstdint>

namespace portune {

/// The `index`-th number of the SplitMix64 stream that `seed` selects.
[[nodiscard]] constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  constexpr auto mix = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  };
  // Mixing the seed first keeps the streams of neighbouring seeds apart.
  return mix(mix(seed) + (index + 1) * 0x9E3779B97F4A7C15U);
}

/// Uniform on [0, 1).
[[nodiscard]] constexpr double random_unit(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(random_bits(seed, index) >> 11U) * 0x1.0p-53;
}

}  // namespace portune
