// Elimination without pivoting, which lud and gaussian share.
//
// It can magnify rounding without limit, so no tolerance would suit every matrix. Instead, kernels
// and references round alike: each entry takes one fma for each pivot, in the pivots' order, and
// divisions are rounded correctly. Their results are then equal to the last bit.
#pragma once

#include <cstdint>
#include <portune/workload.hpp>
#include <string>
#include <vector>

#include "suites/common/buffers.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {

inline constexpr const char* correct_division = "-cl-fp32-correctly-rounded-divide-sqrt";

/// So that a matrix, with some columns more, can be indexed.
inline constexpr std::int64_t highest_order = 32'000;
/// Beyond it, eliminating on the host takes too long, and a seeded matrix's known answer stands in.
inline constexpr std::int64_t highest_eliminated_order = 512;

/// `order` rows, which start `pitch` elements apart.
struct Matrix {
  Elements<float> elements;
  std::int64_t order;
  std::int64_t pitch;

  [[nodiscard]] float& operator()(std::int64_t row, std::int64_t column) const {
    return elements[row * pitch + column];
  }
};

/// Leaves U on and above the diagonal, and L below it. Columns past `order` are eliminated too.
/// Refuses a matrix that meets a zero pivot, and calls it `name`.
void eliminate(const Matrix& matrix, const std::string& name);

/// The `index`-th of a seeded sequence of -2, -1, 1 and 2.
[[nodiscard]] float small_factor(std::uint64_t seed, std::int64_t index);

/// Writes the product of two seeded triangular matrices, in time proportional to its size. All that
/// its elimination computes are small integers, so that nothing is rounded.
void fill_product(const Matrix& matrix);
/// Writes what `eliminate` makes of that product.
void fill_factors(const Matrix& matrix);

/// The start of Rodinia's files: the order, and then the entries row by row.
struct ListedMatrix {
  std::int64_t order = 0;
  std::vector<float> entries;
};

[[nodiscard]] ListedMatrix read_matrix(NumberReader& reader);

}  // namespace portune::suites
