// All that a run knows of a configuration besides its time, wherever it was recorded.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/results/run.hpp"

namespace portune {

/// Adds an entry to each of `columns`, which have `length`, and a column for each new counter.
void append(std::vector<CounterColumn>& columns, std::size_t length,
            std::span<const Counter> counters);

/// Those that the entry has, in the order of the columns.
[[nodiscard]] std::vector<Counter> counters_at(std::span<const CounterColumn> columns,
                                               std::size_t index);

/// Every counter of each result's configuration, in the order of `run.results(problem)`: its own,
/// those that only earlier valid results on its class have, and the latest device-independent ones.
[[nodiscard]] std::vector<CounterColumn> all_counters(const Run& run, ProblemId problem);

}  // namespace portune
