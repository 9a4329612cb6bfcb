// Closed intervals of real numbers. Arithmetic rounds outwards, and is exact for integers up to
// 2^53.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace portune::stencil::abstract {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
  double low = -infinity;
  double high = infinity;

  bool operator==(const Interval&) const = default;

  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool contains(Interval part) const { return low <= part.low && part.high <= high; }
  [[nodiscard]] bool contains(double number) const { return low <= number && number <= high; }
  [[nodiscard]] double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  [[nodiscard]] double width() const { return high - low; }
};

[[nodiscard]] inline Interval point(double number) { return {number, number}; }

[[nodiscard]] inline Interval hull(Interval one, Interval other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

[[nodiscard]] inline Interval meet(Interval one, Interval other) {
  return {std::max(one.low, other.low), std::min(one.high, other.high)};
}

/// The doubles around `result + error`. An infinite result has the error NaN.
[[nodiscard]] inline Interval enclosing(double result, double error) {
  return {error < 0 ? std::nextafter(result, -infinity) : result,
          error > 0 ? std::nextafter(result, infinity) : result};
}

[[nodiscard]] inline Interval operator+(Interval left, Interval right) {
  // Knuth's two-sum gives the rounding error exactly.
  const auto sum = [](double a, double b) {
    const double result = a + b;
    const double b_part = result - a;
    return std::isnan(result) ? Interval()
                              : enclosing(result, (a - (result - b_part)) + (b - b_part));
  };
  return {sum(left.low, right.low).low, sum(left.high, right.high).high};
}

[[nodiscard]] inline Interval operator-(Interval operand) { return {-operand.high, -operand.low}; }
[[nodiscard]] inline Interval operator-(Interval left, Interval right) { return left + -right; }

[[nodiscard]] inline Interval operator*(Interval left, Interval right) {
  const auto product = [](double a, double b) {
    return a == 0 || b == 0 ? point(0) : enclosing(a * b, std::fma(a, b, -(a * b)));
  };
  return hull(hull(product(left.low, right.low), product(left.low, right.high)),
              hull(product(left.high, right.low), product(left.high, right.high)));
}

/// Both are finite, and `right` excludes zero. The ends are rounded to the nearest.
[[nodiscard]] inline Interval quotient(Interval left, Interval right) {
  const auto [low, high] = std::minmax(
      {left.low / right.low, left.low / right.high, left.high / right.low, left.high / right.high});
  return {low, high};
}

[[nodiscard]] inline Interval absolute(Interval operand) {
  return {std::max({0.0, operand.low, -operand.high}), operand.magnitude()};
}

}  // namespace portune::stencil::abstract
