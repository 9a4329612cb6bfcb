#include "core/support/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace portune {
namespace {

std::vector<double> sorted(std::span<const double> samples) {
  std::vector<double> copy(samples.begin(), samples.end());
  std::ranges::sort(copy);
  return copy;
}

/// How many of `count` samples can be dropped from each end. The number of samples below the true
/// median is binomial, and each tail may hold 2.5%.
std::size_t trimmable(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::numbers::ln2;
  double tail = std::exp(log_term);
  for (std::size_t dropped = 0;; ++dropped) {
    const auto k = static_cast<double>(dropped + 1);
    log_term += std::log((n - k + 1) / k);
    tail += std::exp(log_term);
    if (tail > 0.025) {
      return dropped;
    }
  }
}

}  // namespace

double median(std::span<const double> samples) {
  const std::vector<double> order = sorted(samples);
  return (order.at((order.size() - 1) / 2) + order.at(order.size() / 2)) / 2;
}

Interval median_interval(std::span<const double> samples) {
  const std::vector<double> order = sorted(samples);
  const std::size_t dropped = order.empty() ? 0 : trimmable(order.size());
  return {order.at(dropped), order.at(order.size() - 1 - dropped)};
}

}  // namespace portune
