#include "suites/blas/gemm/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <portune/random.hpp>
#include <vector>

namespace portune::suites {
namespace {

/// Primes, so that no offset of a few tiles or vectors leads to a repetition.
constexpr std::size_t row_period = 61;
constexpr std::size_t column_period = 67;
/// A float holds every integer up to this.
constexpr double exact_integers = 1 << 24;
/// Bounds the two wide terms of a sum, which leaves half of that range to all the others.
constexpr std::uint64_t widest = 1 << 22;

enum class Operand : std::uint8_t { a, b };

struct Sides {
  explicit Sides(const Shape& shape)
      : m(static_cast<std::size_t>(shape.m)),
        n(static_cast<std::size_t>(shape.n)),
        k(static_cast<std::size_t>(shape.k)) {}

  std::size_t m;
  std::size_t n;
  std::size_t k;
  std::size_t first_rows = std::min(m, row_period);
  std::size_t first_columns = std::min(n, column_period);
};

/// Draws the integers of one operand. Each is multiplied by one of the other at the same k.
class Integers {
 public:
  Integers(Operand operand, std::size_t depth)
      : m_operand(operand),
        m_depth(depth),
        m_most(static_cast<std::uint64_t>(
            std::sqrt((exact_integers - 2 * widest) / static_cast<double>(depth)))) {}

  [[nodiscard]] float at(std::size_t line, std::size_t k) const {
    const std::uint64_t bits =
        random_bits(static_cast<std::uint64_t>(m_operand), line * m_depth + k);
    const auto magnitude = static_cast<float>(magnitude_at(k, bits >> 1U));
    return (bits & 1U) != 0 ? magnitude : -magnitude;
  }

 private:
  [[nodiscard]] std::uint64_t magnitude_at(std::size_t k, std::uint64_t bits) const {
    if (k > 0 && k + 1 < m_depth) {
      return 1 + bits % m_most;
    }
    const Operand wide = k == 0 ? Operand::a : Operand::b;
    return m_operand == wide ? (bits % widest) | (widest / 2) | 1U : 1;
  }

  Operand m_operand;
  std::size_t m_depth;
  std::uint64_t m_most;
};

/// 1, -2, 4, -8 and so on. It comes round again after a prime number of repetitions.
float scale_of(std::size_t repetition) {
  constexpr std::size_t scales = 37;
  const auto exponent = static_cast<int>(repetition % scales);
  return std::ldexp(exponent % 2 == 0 ? 1.0F : -1.0F, exponent);
}

/// Continues the first `period` elements of `all` to its end.
void repeat_scaled(std::span<float> all, std::size_t period) {
  for (std::size_t start = period; start < all.size(); start += period) {
    const float scale = scale_of(start / period);
    const std::span<float> copy = all.subspan(start, std::min(period, all.size() - start));
    std::ranges::transform(all.first(copy.size()), copy.begin(),
                           [scale](float value) { return scale * value; });
  }
}

}  // namespace

void fill_operands(const Shape& shape, std::span<float> a, std::span<float> b) {
  const Sides sides(shape);
  const Integers of_a(Operand::a, sides.k);
  const Integers of_b(Operand::b, sides.k);
  for (std::size_t row = 0; row < sides.first_rows; ++row) {
    for (std::size_t k = 0; k < sides.k; ++k) {
      a[row * sides.k + k] = of_a.at(row, k);
    }
  }
  repeat_scaled(a, row_period * sides.k);
  for (std::size_t row = 0; row < sides.k; ++row) {
    const std::span<float> line = b.subspan(row * sides.n, sides.n);
    for (std::size_t column = 0; column < sides.first_columns; ++column) {
      line[column] = of_b.at(column, row);
    }
    repeat_scaled(line, column_period);
  }
}

void multiply_operands(const Shape& shape, std::span<const float> a, std::span<const float> b,
                       std::span<float> c) {
  const Sides sides(shape);
  std::vector<float> corner(sides.first_rows * sides.first_columns);
  for (std::size_t k = 0; k < sides.k; ++k) {
    for (std::size_t row = 0; row < sides.first_rows; ++row) {
      const float factor = a[row * sides.k + k];
      for (std::size_t column = 0; column < sides.first_columns; ++column) {
        corner[row * sides.first_columns + column] += factor * b[k * sides.n + column];
      }
    }
  }
  for (std::size_t row = 0; row < sides.first_rows; ++row) {
    const std::span<float> line = c.subspan(row * sides.n, sides.n);
    std::ranges::copy(std::span(corner).subspan(row * sides.first_columns, sides.first_columns),
                      line.begin());
    repeat_scaled(line, column_period);
  }
  repeat_scaled(c, row_period * sides.n);
}

}  // namespace portune::suites
