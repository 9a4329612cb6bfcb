#include "analysis/prediction/forecast.hpp"

#include <cmath>

namespace portune::analysis {

Forecast Forecast::around(double time_ms, double deviation, Basis basis) {
  const double factor = std::exp(interval_deviations * deviation);
  return {.time_ms = time_ms,
          .low_ms = time_ms / factor,
          .high_ms = time_ms * factor,
          .basis = basis,
          .median_ms = time_ms};
}

void Forecast::widen(double deviation) {
  const auto factor = [&](double end_ms) {
    return std::exp(std::hypot(std::log(end_ms / median_ms), interval_deviations * deviation));
  };
  low_ms = median_ms / factor(low_ms);
  high_ms = median_ms * factor(high_ms);
}

double Forecast::deviation() const {
  return std::log(high_ms / low_ms) / (2 * interval_deviations);
}

}  // namespace portune::analysis
