#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/learners/feature_rows.hpp"

namespace portune::analysis {

/// A sum of one broken line for each feature. Unlike trees it passes smoothly between the values
/// that it has seen, and can go on beyond them.
struct Trend {
  /// How far a feature's line is followed.
  enum class Reach : std::uint8_t {
    /// The feature plays no part.
    none,
    /// The line is level beyond the values seen.
    closed,
    /// It goes on as it ended.
    open,
  };

  struct Point {
    double x = 0;
    double y = 0;
  };

  struct Line {
    /// At least one, by ascending x.
    std::vector<Point> points;
    bool is_open = false;

    [[nodiscard]] double at(double x) const;
  };

  std::vector<Line> lines;

  /// Fits the targets, up to a constant, by ridge regression with the penalty that does best on
  /// each row left out. Features past the end of `reaches` have none. There must be a row.
  [[nodiscard]] static Trend fit(const FeatureRows& rows, std::span<const double> targets,
                                 std::span<const Reach> reaches);

  [[nodiscard]] std::vector<double> at(const FeatureRows& rows) const;
};

}  // namespace portune::analysis
