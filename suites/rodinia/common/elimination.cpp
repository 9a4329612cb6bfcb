#include "suites/rodinia/common/elimination.hpp"

#include <array>
#include <cmath>
#include <portune/random.hpp>
#include <stdexcept>

namespace portune::suites {
namespace {

/// Off their diagonals, L(i, j) is lower_row of i times lower_column of j, and U likewise.
struct Generators {
  float lower_row;
  float lower_column;
  float upper_row;
  float upper_column;
  float pivot;
  /// The sum of lower_column times upper_row over all earlier indices.
  float earlier;
};

std::vector<Generators> generators_for(std::int64_t order) {
  std::vector<Generators> generators;
  float earlier = 0;
  for (std::int64_t i = 0; i < order; ++i) {
    generators.push_back({small_factor(0, i), small_factor(1, i), small_factor(2, i),
                          small_factor(3, i), small_factor(4, i), earlier});
    earlier += generators.back().lower_column * generators.back().upper_row;
  }
  return generators;
}

/// Sets each entry to `entry(factor, row, column, is_lower)`, where `factor` is L's or U's there.
template <class Entry>
void fill_from_factors(const Matrix& matrix, Entry entry) {
  const std::vector<Generators> storage = generators_for(matrix.order);
  const Elements<const Generators> at(storage);
  for (std::int64_t i = 0; i < matrix.order; ++i) {
    for (std::int64_t j = 0; j < i; ++j) {
      matrix(i, j) = entry(at[i].lower_row * at[j].lower_column, at[i], at[j], true);
    }
    matrix(i, i) = entry(at[i].pivot, at[i], at[i], false);
    for (std::int64_t j = i + 1; j < matrix.order; ++j) {
      matrix(i, j) = entry(at[i].upper_row * at[j].upper_column, at[i], at[j], false);
    }
  }
}

}  // namespace

void eliminate(const Matrix& matrix, const std::string& name) {
  for (std::int64_t pivot = 0; pivot < matrix.order; ++pivot) {
    if (matrix(pivot, pivot) == 0) {
      throw std::invalid_argument(
          name + ": the pivot of row " + std::to_string(pivot + 1) +
          " is zero, and this algorithm exchanges no rows; reorder them in the file");
    }
    for (std::int64_t row = pivot + 1; row < matrix.order; ++row) {
      const float multiplier = matrix(row, pivot) /= matrix(pivot, pivot);
      for (std::int64_t column = pivot + 1; column < matrix.pitch; ++column) {
        matrix(row, column) = std::fma(-multiplier, matrix(pivot, column), matrix(row, column));
      }
    }
  }
}

float small_factor(std::uint64_t seed, std::int64_t index) {
  constexpr std::array<float, 4> choices{-2, -1, 1, 2};
  return choices[random_bits(seed, static_cast<std::uint64_t>(index)) % choices.size()];
}

void fill_product(const Matrix& matrix) {
  fill_from_factors(matrix, [](float factor, const Generators& row, const Generators& column,
                               bool is_lower) {
    const float outer = row.lower_row * column.upper_column;
    return is_lower ? outer * column.earlier + factor * column.pivot : outer * row.earlier + factor;
  });
}

void fill_factors(const Matrix& matrix) {
  fill_from_factors(matrix, [](float factor, const auto&... /*unused*/) { return factor; });
}

ListedMatrix read_matrix(NumberReader& reader) {
  ListedMatrix matrix{reader.integer("the matrix's order", 1, highest_order)};
  while (std::ssize(matrix.entries) < matrix.order * matrix.order) {
    matrix.entries.push_back(reader.real("an entry of the matrix"));
  }
  return matrix;
}

}  // namespace portune::suites
