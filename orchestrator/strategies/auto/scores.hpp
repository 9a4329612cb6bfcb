// Times on the scale that the beliefs assume: a mean of 0 and a spread of 1.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// Returns the mean and the spread that the values had. Equal values become zeros.
std::pair<double, double> standardise(std::span<double> values);

/// Normally distributed scores in the order of the times, the highest for the shortest. Times
/// span orders of magnitude, and a model of them would spend itself on the slow ones.
[[nodiscard]] std::vector<double> normal_scores(std::span<const double> times);

/// How alike two searches rank some of the points that both have results for, in standard errors.
/// It is negative where one finds fast what the other finds slow.
[[nodiscard]] double agreement(const Trials& one, const Trials& other);

}  // namespace portune::orchestrator
