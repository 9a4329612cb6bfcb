#include "analysis/prediction/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace portune::analysis {

Moments moments_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return {mean, std::sqrt(squares / count)};
}

Line fit_line(std::span<const double> xs, std::span<const double> ys,
              std::span<const double> weights) {
  const auto mean_of = [&](auto term) {
    double sum = 0;
    double total = 0;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      sum += weight * term(xs[i], ys[i]);
      total += weight;
    }
    return sum / total;
  };
  const double mean_x = mean_of([](double x, double) { return x; });
  const double mean_y = mean_of([](double, double y) { return y; });
  const double variance = mean_of([&](double x, double) { return (x - mean_x) * (x - mean_x); });
  const double covariance =
      mean_of([&](double x, double y) { return (x - mean_x) * (y - mean_y); });
  const double slope = variance > 1e-18 ? covariance / variance : 0;
  return {mean_y - slope * mean_x, slope};
}

double weighted_quantile(std::vector<Weighted> values, double share) {
  std::ranges::sort(values, {}, &Weighted::value);
  double total = 0;
  for (const Weighted& entry : values) {
    total += entry.weight;
  }
  double to_go = share * total - values.front().weight / 2;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double gap = (values[i - 1].weight + values[i].weight) / 2;
    if (to_go < gap) {
      return std::lerp(values[i - 1].value, values[i].value, to_go > 0 ? to_go / gap : 0);
    }
    to_go -= gap;
  }
  return values.back().value;
}

}  // namespace portune::analysis
