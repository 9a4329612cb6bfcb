// What timings say of one part's speed, and of how that depends on its share.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/balance/job.hpp"

namespace portune::analysis::balance {

class Pace {
 public:
  explicit Pace(const Costs& expected) : m_expected(expected) {}

  /// Call before the first timing, and whenever the share changes. `load` is as `load_of` gives it.
  void set_load(double load);
  /// `time_ms` is for the whole job at this pace, and must be positive. Returns whether it shows
  /// that the device has changed its speed, under an unchanged share.
  bool add(double time_ms);

  /// With the present share.
  [[nodiscard]] std::size_t timings() const { return m_fresh; }
  /// Whether there are enough timings with the present share to tell an outlier.
  [[nodiscard]] bool is_known() const { return m_fresh >= 2; }
  /// A line that touches the part's time near its share. It must be known.
  [[nodiscard]] Costs costs() const;
  /// The relative standard error of that time. It must be known.
  [[nodiscard]] double error() const;

 private:
  /// In logarithms, since noise is in proportion to time.
  struct Point {
    double load = 0;
    double time = 0;
    double error = 0;
  };

  [[nodiscard]] Point point() const;
  [[nodiscard]] double noise() const;
  /// By how many per cent the time grows with 1% more slices.
  [[nodiscard]] double elasticity() const;
  /// How many of the latest timings differ from all before, if some clearly do.
  [[nodiscard]] std::optional<std::size_t> streak() const;

  Costs m_expected;
  double m_load = 0;
  std::size_t m_fresh = 0;
  /// Of the latest timings with the present share, or converted from one close to it.
  std::vector<double> m_logs;
  /// The latest distances between successive ones, with any share.
  std::vector<double> m_jitter;
  /// With the share before.
  std::optional<Point> m_earlier;
};

}  // namespace portune::analysis::balance
