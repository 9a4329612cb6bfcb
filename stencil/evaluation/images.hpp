// Reading an image's pixels into lanes, under its boundary rule.
#pragma once

#include <array>
#include <span>

#include "portune/workload.hpp"
#include "stencil/evaluation/pass.hpp"

namespace portune::stencil::host {

struct HostImage {
  ElementType type = ElementType::float32;
  Point extent{};
  Boundary boundary = Boundary::constant;
  std::span<std::byte> bytes;

  template <class T>
  [[nodiscard]] std::span<T> pixels() const {
    return HostBuffer(bytes).as<T>();
  }
  [[nodiscard]] std::size_t index_of(const Point& point) const {
    return static_cast<std::size_t>((point[2] * extent[1] + point[1]) * extent[0] + point[0]);
  }
};

/// `at` has an int32 for x, y and z.
void read_pixels(const Pass& pass, const HostImage& image, const std::array<Lanes*, axis_count>& at,
                 Lanes& result);

}  // namespace portune::stencil::host
