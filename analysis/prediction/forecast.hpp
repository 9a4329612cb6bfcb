#pragma once

#include <cstdint>

namespace portune::analysis {

/// Of a normal error, in standard deviations: 80% lie closer to 0 than this.
inline constexpr double interval_deviations = 1.2816;

/// A time as `time_ms` of results counts it: kernels by the device's clock, without transfers.
struct Forecast {
  enum class Basis : std::uint8_t {
    /// The query has this class at this size.
    measured,
    /// It has this class at other sizes.
    scaled,
    /// The model was trained on this class.
    trained,
    /// The class is known only by its probed attributes.
    attributes,
  };

  /// The time to divide work by. It leans from the median towards the side on which an error costs
  /// a split less.
  double time_ms = 0;
  /// The 80% interval.
  double low_ms = 0;
  double high_ms = 0;
  /// The part of `time_ms` that the launches would take with no work in them. A share s of the work
  /// takes about `overhead_ms + s * (time_ms - overhead_ms)`.
  double overhead_ms = 0;
  Basis basis = Basis::trained;
  /// As likely too high as too low.
  double median_ms = 0;

  /// With a normal error of that deviation in the logarithm.
  [[nodiscard]] static Forecast around(double time_ms, double deviation, Basis basis);
  /// Adds an independent error of that deviation to the interval.
  void widen(double deviation);
  /// That of a normal error with an interval as wide.
  [[nodiscard]] double deviation() const;
};

}  // namespace portune::analysis
