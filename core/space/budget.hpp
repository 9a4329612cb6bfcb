#pragma once

#include <cstddef>
#include <stdexcept>

namespace portune::space {

class BudgetExceeded : public std::runtime_error {
 public:
  BudgetExceeded() : std::runtime_error("the space is too hard to index") {}
};

/// Counts work and not time, so that every machine accepts the same spaces.
class Budget {
 public:
  /// A step is about one operation of a condition.
  static constexpr std::size_t max_steps = 200'000'000;
  static constexpr std::size_t max_bytes = 128'000'000;

  void spend(std::size_t steps) {
    m_steps += steps;
    if (m_steps > max_steps) {
      throw BudgetExceeded();
    }
  }

  void allocate(std::size_t bytes) {
    m_bytes += bytes;
    if (m_bytes > max_bytes) {
      throw BudgetExceeded();
    }
  }

 private:
  std::size_t m_steps = 0;
  std::size_t m_bytes = 0;
};

}  // namespace portune::space
