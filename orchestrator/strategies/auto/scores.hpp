// Targets on the scale that the beliefs assume: a mean of 0 and a spread of 1.
#pragma once

#include <span>
#include <utility>
#include <vector>

namespace portune::orchestrator {

/// Returns the mean and the spread that the values had. Equal values become zeros.
std::pair<double, double> standardise(std::span<double> values);

/// Normally distributed scores in the order of the times, the highest for the shortest. Times
/// span orders of magnitude, and a model of them would spend itself on the slow ones.
[[nodiscard]] std::vector<double> normal_scores(std::span<const double> times);

}  // namespace portune::orchestrator
