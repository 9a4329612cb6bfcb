// The best split of an open job, found by measuring alone.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "orchestrator/split/engine/split_job.hpp"

namespace portune::benchmarks {

using orchestrator::Split;

/// Runs the job once.
using Timer = std::function<orchestrator::RunReport(const Split&)>;

/// Each entrant's time in each lap. They take turns in an order that changes with every lap.
std::vector<std::vector<double>> race(std::size_t entrants, std::size_t laps,
                                      const std::function<double(std::size_t)>& time_ms);

/// The median over the first's laps of its time over the second's, so that drift cancels.
[[nodiscard]] double ratio_of(std::span<const double> first, std::span<const double> second);

/// Towards equal times, which finds the best split's neighbourhood without any prediction.
[[nodiscard]] Split evened_out(const Timer& run, Split split);

struct Sweep {
  Split best;
  std::size_t splits_tried = 0;
};

/// Evens out the first of the `seeds`, and surrounds that split with trades between each pair of
/// parts. It evens out again without the smallest parts. All of those and the seeds then race in
/// heats, after each of which the slower ones drop out.
[[nodiscard]] Sweep sweep_splits(const Timer& run, std::span<const Split> seeds);

}  // namespace portune::benchmarks
