// From a workload's times at some sizes to its time at another, on one class of device.
#pragma once

#include <span>

#include "analysis/prediction/forecast.hpp"
#include "analysis/prediction/observation.hpp"
#include "analysis/prediction/pace.hpp"

namespace portune::analysis {

/// How many times as often a launch is repeated, by the sizes whose names say that they do so.
[[nodiscard]] double repeats_between(const std::map<std::string, std::int64_t>& from,
                                     const std::map<std::string, std::int64_t>& to);

struct Resized {
  /// What measuring at the new size would probably have given.
  Observation observation;
  Forecast forecast;
  /// How many times the work of the nearest measured size it is.
  double growth = 1;
};

/// `measured` are of one workload on the class of `pace`, and at least one. If one of them has the
/// wanted size, that is the answer.
[[nodiscard]] Resized resized(std::span<const Observation> measured, const Extent& extent,
                              const Pace& pace);

}  // namespace portune::analysis
