#pragma once

#include <span>

#include "analysis/prediction/summaries.hpp"

namespace portune::analysis {

/// The usual log ratio of two devices' times, by the time on the first. Short launches have the
/// ratio of the overheads, and long ones that of the rates.
class RatioCurve {
 public:
  RatioCurve() = default;
  /// With the least absolute error. It is level unless a step explains much of the ratios, of which
  /// there is at least one.
  RatioCurve(std::span<const double> times_ms, std::span<const double> log_ratios);

  [[nodiscard]] double at(double time_ms) const;

 private:
  /// Where overhead is half of the time.
  double m_middle_ms = 1;
  /// Against the share that is overhead.
  Line m_line;
};

}  // namespace portune::analysis
