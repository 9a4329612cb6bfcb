#include "stencil/evaluation/images.hpp"

#include <algorithm>

namespace portune::stencil::host {
namespace {

template <class T>
T pixel_at(const HostImage& image, const Point& point) {
  Point nearest{};
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    nearest[axis] = std::clamp<std::int64_t>(point[axis], 0, image.extent[axis] - 1);
  }
  const bool exists = image.boundary == Boundary::clamped || nearest == point;
  return exists ? image.pixels<T>()[image.index_of(nearest)] : T{};
}

bool are_consecutive(const std::int32_t* values, std::size_t count) {
  std::uint32_t strays = values[count - 1] < values[0] ? 1 : 0;
  for (std::size_t i = 1; i < count; ++i) {
    strays |= static_cast<std::uint32_t>(values[i]) - static_cast<std::uint32_t>(values[i - 1]) - 1;
  }
  return strays == 0;
}

/// The usual case, which is a copy of part of a row.
template <class T>
void read_along_row(const HostImage& image, Point start, std::int64_t count, T* results) {
  const auto [x, y, z] = start;
  const std::int64_t before = std::clamp<std::int64_t>(-x, 0, count);
  const std::int64_t until = std::clamp<std::int64_t>(image.extent[0] - x, before, count);
  const Point inside = {x + before, std::clamp<std::int64_t>(y, 0, image.extent[1] - 1),
                        std::clamp<std::int64_t>(z, 0, image.extent[2] - 1)};
  if (image.boundary == Boundary::constant && (inside[1] != y || inside[2] != z)) {
    std::fill_n(results, count, T{});
    return;
  }
  std::fill(results, results + before, pixel_at<T>(image, {-1, y, z}));
  if (before < until) {
    std::copy_n(&image.pixels<T>()[image.index_of(inside)], until - before, results + before);
  }
  std::fill(results + until, results + count, pixel_at<T>(image, {image.extent[0], y, z}));
}

}  // namespace

void read_pixels(const Pass& pass, const HostImage& image, const std::array<Lanes*, axis_count>& at,
                 Lanes& result) {
  const auto* x = at[0]->values<std::int32_t>();
  const auto* y = at[1]->values<std::int32_t>();
  const auto* z = at[2]->values<std::int32_t>();
  const std::size_t length = pass.run().length;
  with_type(image.type, [&]<class T>(T) {
    if (!at[0]->uniform() && at[1]->uniform() && at[2]->uniform() && are_consecutive(x, length)) {
      read_along_row(image, {*x, *y, *z}, static_cast<std::int64_t>(length),
                     result.overwrite<T>(image.type, false));
      return;
    }
    const bool uniform = Pass::align(*at[0], *at[1], *at[2]);
    auto* results = result.overwrite<T>(image.type, uniform);
    for (std::size_t lane = 0; lane < pass.lanes(uniform); ++lane) {
      results[lane] = pixel_at<T>(image, {x[lane], y[lane], z[lane]});
    }
  });
}

}  // namespace portune::stencil::host
