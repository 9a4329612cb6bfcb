#include "suites/blas/gemm/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <portune/random.hpp>
#include <vector>

namespace portune::blas {
namespace {

/// Primes, so that no offset of a few tiles or vectors leads to a repetition.
constexpr std::size_t row_period = 61;
constexpr std::size_t column_period = 67;
/// A float holds every integer up to this.
constexpr double exact_integers = 1 << 24;

enum class Stream : std::uint8_t { a, b };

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

/// From -most to most, and never zero.
float random_integer(Stream stream, std::size_t index, std::uint64_t most) {
  const std::uint64_t bits = random_bits(static_cast<std::uint64_t>(stream), index);
  const auto magnitude = static_cast<float>(1 + (bits >> 1U) % most);
  return (bits & 1U) != 0 ? magnitude : -magnitude;
}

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
  const auto most =
      static_cast<std::uint64_t>(std::sqrt(exact_integers / static_cast<double>(shape.k)));
  for (std::size_t i = 0; i < sides.first_rows * sides.k; ++i) {
    a[i] = random_integer(Stream::a, i, most);
  }
  repeat_scaled(a, row_period * sides.k);
  for (std::size_t row = 0; row < sides.k; ++row) {
    const std::span<float> line = b.subspan(row * sides.n, sides.n);
    for (std::size_t column = 0; column < sides.first_columns; ++column) {
      line[column] = random_integer(Stream::b, row * column_period + column, most);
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

}  // namespace portune::blas
