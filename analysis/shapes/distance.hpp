// How alike two shapes are.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/shapes/model.hpp"

namespace portune::analysis::shapes {

/// Shapes as points whose coordinates are the logarithms of their sizes, so that a distance of 1 is
/// a doubling of one size.
class ShapeCloud {
 public:
  /// There must be at least one.
  explicit ShapeCloud(std::span<const Shape> shapes);

  struct Neighbour {
    std::size_t position = 0;
    double distance = 0;
  };
  /// With `skipped`, the nearest but for that one.
  [[nodiscard]] Neighbour nearest(std::span<const std::int64_t> shape,
                                  std::optional<std::size_t> skipped = {}) const;
  /// How many doublings the shape lies beyond the range of any size; 0 within all of them.
  [[nodiscard]] double overshoot(std::span<const std::int64_t> shape) const;

 private:
  /// Point after point.
  std::vector<double> m_points;
  std::vector<double> m_lows;
  std::vector<double> m_highs;
};

}  // namespace portune::analysis::shapes
