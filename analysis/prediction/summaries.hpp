// Small summaries of numbers, of which there is always at least one.
#pragma once

#include <span>
#include <vector>

namespace portune::analysis {

struct Moments {
  double mean = 0;
  double deviation = 0;
};

[[nodiscard]] Moments moments_of(std::span<const double> values);

struct Line {
  double intercept = 0;
  double slope = 0;

  [[nodiscard]] double at(double x) const { return intercept + slope * x; }
};

/// By least squares, with equal weights if none are given; level if `xs` do not vary.
[[nodiscard]] Line fit_line(std::span<const double> xs, std::span<const double> ys,
                            std::span<const double> weights = {});

struct Weighted {
  double value = 0;
  double weight = 0;
};

/// Interpolates between values, each of which stands at the middle of its weight.
[[nodiscard]] double weighted_quantile(std::vector<Weighted> values, double share);

}  // namespace portune::analysis
