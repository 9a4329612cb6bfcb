#include "analysis/shapes/distance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace portune::analysis::shapes {
namespace {

std::vector<double> point_of(std::span<const std::int64_t> shape) {
  std::vector<double> point(shape.size());
  std::ranges::transform(shape, point.begin(), [](std::int64_t size) {
    return std::log2(std::max(static_cast<double>(size), 0.5));
  });
  return point;
}

}  // namespace

ShapeCloud::ShapeCloud(std::span<const Shape> shapes)
    : m_lows(point_of(shapes.front())), m_highs(m_lows) {
  for (const Shape& shape : shapes) {
    const std::vector<double> point = point_of(shape);
    m_points.insert(m_points.end(), point.begin(), point.end());
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      m_lows[axis] = std::min(m_lows[axis], point[axis]);
      m_highs[axis] = std::max(m_highs[axis], point[axis]);
    }
  }
}

ShapeCloud::Neighbour ShapeCloud::nearest(std::span<const std::int64_t> shape,
                                          std::optional<std::size_t> skipped) const {
  const std::vector<double> point = point_of(shape);
  std::size_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t position = 0; position * point.size() < m_points.size(); ++position) {
    double square = 0;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const double gap = m_points[position * point.size() + axis] - point[axis];
      square += gap * gap;
    }
    if (square < least && position != skipped) {
      nearest = position;
      least = square;
    }
  }
  return {nearest, std::sqrt(least)};
}

double ShapeCloud::overshoot(std::span<const std::int64_t> shape) const {
  const std::vector<double> point = point_of(shape);
  double most = 0;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    most = std::max({most, m_lows[axis] - point[axis], point[axis] - m_highs[axis]});
  }
  return most;
}

}  // namespace portune::analysis::shapes
