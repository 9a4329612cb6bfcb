// A time on a class that was only probed, from the times on probed classes that are like it.
#pragma once

#include <optional>
#include <span>

#include "analysis/prediction/forecast.hpp"
#include "analysis/prediction/observation.hpp"

namespace portune::analysis {

/// A class on which the workload's time is known or predicted.
struct Anchor {
  std::span<const Counter> attributes;
  Forecast forecast;
};

/// Whether they tell a bandwidth and a rate of arithmetic.
[[nodiscard]] bool tells_speed(std::span<const Counter> attributes);

/// `workload` gives the work and the launches. Nothing unless `tells_speed` of `attributes` and of
/// some anchor.
[[nodiscard]] std::optional<Forecast> by_attributes(std::span<const Counter> attributes,
                                                    std::span<const Anchor> anchors,
                                                    const Observation& workload);

}  // namespace portune::analysis
