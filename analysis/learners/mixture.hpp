#pragma once

#include <cmath>

#include "analysis/learners/regressor.hpp"

namespace portune::analysis {

/// Pools what the members of an ensemble say of one row. The variance is that between their means
/// plus the mean of their own.
class Mixture {
 public:
  void add(double mean, double variance) {
    // Welford's update, which a large mean does not drown.
    const double step = mean - m_mean;
    m_mean += step / ++m_members;
    m_squares += step * (mean - m_mean) + variance;
  }

  [[nodiscard]] Prediction prediction() const {
    return {.mean = m_mean, .deviation = m_members == 0 ? 0 : std::sqrt(m_squares / m_members)};
  }

 private:
  double m_members = 0;
  double m_mean = 0;
  double m_squares = 0;
};

}  // namespace portune::analysis
