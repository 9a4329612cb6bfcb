#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "portune/random.hpp"

namespace portune {

/// A seeded stream of random choices. Unlike <random>'s, they are the same with every library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : m_seed(seed) {}

  [[nodiscard]] std::uint64_t bits() { return random_bits(m_seed, m_draws++); }
  /// Uniform on [0, 1).
  [[nodiscard]] double unit() { return random_unit(m_seed, m_draws++); }
  [[nodiscard]] bool chance(double probability) { return unit() < probability; }

  /// Uniform on [0, bound). `bound` must not be 0.
  [[nodiscard]] std::uint64_t below(std::uint64_t bound) {
    // 2^64 mod bound: the draws that would favour small results.
    const std::uint64_t surplus = -bound % bound;
    std::uint64_t draw = bits();
    while (draw < surplus) {
      draw = bits();
    }
    return draw % bound;
  }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t m_seed;
  std::uint64_t m_draws = 0;
};

}  // namespace portune
