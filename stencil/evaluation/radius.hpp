// How far a right device may be from the host after one operation on reals.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

namespace portune::stencil::host {

/// A real, and the distance within which every right device's lies.
template <std::floating_point T>
struct Ball {
  T value;
  T radius;
};

template <std::floating_point T>
constexpr T any_distance = std::numeric_limits<T>::infinity();

/// Covers half a unit in the last place on the host and on the device, or a product that the
/// device fuses with a sum and does not round at all.
template <std::floating_point T>
[[nodiscard]] T rounding_of(T value) {
  return std::numeric_limits<T>::epsilon() * std::abs(value);
}

/// An infinity or a NaN is certain, unless an operand could have been anything. `inherited` is the
/// sum of the operands' radii.
template <std::floating_point T>
[[nodiscard]] Ball<T> ball_of(T value, T radius, T inherited) {
  return {value, std::abs(value) <= std::numeric_limits<T>::max() ? radius : inherited * 0};
}

/// Whether rounding alone could change the order of the two.
template <std::floating_point T>
[[nodiscard]] bool overlap(Ball<T> a, Ball<T> b) {
  const T reach = a.radius + b.radius;
  return !(reach < any_distance<T>) || (reach > 0 && std::abs(a.value - b.value) <= reach);
}

// Sums and products that need no rounding are the same everywhere. That keeps whole numbers held
// in floats, and the ties between them, exact.

template <std::floating_point T>
[[nodiscard]] Ball<T> operator+(Ball<T> a, Ball<T> b) {
  const T sum = a.value + b.value;
  const T inherited = a.radius + b.radius;
  const T lost = std::abs(sum - a.value - b.value) + std::abs(sum - b.value - a.value);
  return ball_of(sum, inherited + (inherited + lost == 0 ? 0 : rounding_of(sum)), inherited);
}

template <std::floating_point T>
[[nodiscard]] Ball<T> operator-(Ball<T> a, Ball<T> b) {
  return a + Ball<T>{-b.value, b.radius};
}

/// What rounding took from a product.
[[nodiscard]] inline float residue_of(float a, float b, float product) {
  return static_cast<float>(double{a} * b - product);
}
[[nodiscard]] inline double residue_of(double a, double b, double product) {
  return std::fma(a, b, -product);
}

template <std::floating_point T>
[[nodiscard]] Ball<T> operator*(Ball<T> a, Ball<T> b) {
  const T product = a.value * b.value;
  const T scaled = std::abs(a.value) * b.radius + (std::abs(b.value) + b.radius) * a.radius;
  const T lost = std::abs(residue_of(a.value, b.value, product));
  return ball_of(product, scaled + (scaled + lost == 0 ? 0 : rounding_of(product)),
                 a.radius + b.radius);
}

/// OpenCL allows a quotient 2.5 units in the last place and a root 3, and the host takes a half.
constexpr int quotient_roundings = 3;
constexpr int root_roundings = 4;

template <std::floating_point T>
[[nodiscard]] Ball<T> operator/(Ball<T> a, Ball<T> b) {
  const T quotient = a.value / b.value;
  const T least_divisor = std::abs(b.value) - b.radius;
  const T scaled = (a.radius + std::abs(quotient) * b.radius) / least_divisor;
  const bool may_vanish = overlap(b, Ball<T>{});
  const Ball<T> ball =
      ball_of(quotient, scaled + quotient_roundings * rounding_of(quotient), a.radius + b.radius);
  return {quotient, may_vanish ? any_distance<T> : ball.radius};
}

}  // namespace portune::stencil::host
