// How many work-groups a problem launches, as a formula that is found from its results. A model
// can then work out tiles and waves at any size without the problem's code.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/shapes/data_set.hpp"

namespace portune::analysis::shapes {

/// The product of some sizes, cut into tiles: the product of some parameters and a constant.
struct GridAxis {
  /// Positions among the sizes, and among the parameters.
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> divisors;
  double constant = 1;

  [[nodiscard]] double extent(std::span<const std::int64_t> shape) const;
  [[nodiscard]] double tile(std::span<const Value> configuration) const;
};

/// The product of the axes' numbers of tiles, each rounded up, and of some parameters.
struct GridFormula {
  std::vector<GridAxis> axes;
  std::vector<std::size_t> multipliers;

  [[nodiscard]] double copies(std::span<const Value> configuration) const;
  [[nodiscard]] double groups(std::span<const std::int64_t> shape,
                              std::span<const Value> configuration) const;
};

/// The parameters whose values are all whole numbers from 1 up, and so may be counts or tiles.
[[nodiscard]] std::vector<std::size_t> counting_parameters(const DataSet& data);

/// The one that gets most results exactly right, and the others nearest. It uses no times.
[[nodiscard]] GridFormula find_grid_formula(const DataSet& data);

/// As in "ceil(m / tile_m) * ceil(n / (4 * group)) * splits".
[[nodiscard]] std::string to_text(const GridFormula& formula, std::span<const std::string> sizes,
                                  std::span<const std::string> parameters);

}  // namespace portune::analysis::shapes
