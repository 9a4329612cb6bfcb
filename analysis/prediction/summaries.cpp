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

Line fit_line(std::span<const double> xs, std::span<const double> ys) {
  const Moments x = moments_of(xs);
  const Moments y = moments_of(ys);
  double covariance = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    covariance += (xs[i] - x.mean) * (ys[i] - y.mean) / static_cast<double>(xs.size());
  }
  const double slope = x.deviation > 1e-9 ? covariance / (x.deviation * x.deviation) : 0;
  return {y.mean - slope * x.mean, slope};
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
