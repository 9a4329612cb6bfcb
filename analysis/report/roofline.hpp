// Williams, Waterman and Patterson's roofline. Rates are in billions a second.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "analysis/standings.hpp"

namespace portune::analysis::report {

struct Roof {
  double bandwidth = 0;
  /// In single precision.
  double peak = 0;
  /// Only if it is the greater.
  std::optional<double> cache_bandwidth;

  /// The intensity from which arithmetic is the bound.
  [[nodiscard]] double ridge() const { return peak / bandwidth; }
  [[nodiscard]] double at(double intensity) const { return std::min(peak, bandwidth * intensity); }
};

/// Nothing if the probe's attributes lack either ceiling.
[[nodiscard]] std::optional<Roof> roof_of(std::span<const Counter> attributes);

struct Attainment {
  /// Operations for each byte.
  double intensity = 0;
  double rate = 0;
  /// Whether it comes from device-independent counts, since the problem declares no work.
  bool is_counted = false;
};

/// The winner's. Nothing if there is none, or its operations or bytes are unknown or zero.
[[nodiscard]] std::optional<Attainment> attainment_of(const Run& run, const Standing& standing);

}  // namespace portune::analysis::report
