// An analytic model of a configuration's time and power, calibrated by the probe alone.
// docs/cost-model.md gives its equations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/measurement.hpp"
#include "portune/work.hpp"

namespace portune::analysis {

// `attributes` are the probe's, and `counters` are all that a configuration has on that class.

/// Whether Oclgrind's counts are among them.
[[nodiscard]] bool has_counts(std::span<const Counter> counters);

/// Those that hold for a class on which the configuration has never been built.
[[nodiscard]] std::vector<Counter> for_any_class(std::vector<Counter> counters);

/// Nothing without counts, or if the attributes hold no bandwidth or no rate of arithmetic.
[[nodiscard]] std::optional<double> estimate_time_ms(std::span<const Counter> attributes,
                                                     std::uint32_t compute_units,
                                                     std::span<const Counter> counters);

/// The mean power of a run that took `time_ms`. Nothing if the attributes hold no power.
/// Without counts, the declared work or else the size of the arguments stands in for them.
[[nodiscard]] std::optional<double> estimate_power_w(std::span<const Counter> attributes,
                                                     const std::optional<Work>& work,
                                                     std::span<const Counter> counters,
                                                     double time_ms);

}  // namespace portune::analysis
