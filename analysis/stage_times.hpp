// How a pipeline's time divides among its launches.
#pragma once

#include <string>
#include <vector>

#include "core/counters/stage_times.hpp"
#include "core/results/counter_columns.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

struct StageTime {
  std::string stage;
  double time_ms = 0;
};

/// In the order of the launches. Empty unless it is a valid result of a pipeline.
[[nodiscard]] inline std::vector<StageTime> stage_times(const Run& run, Row row) {
  std::vector<StageTime> times;
  for (const Counter& counter :
       counters_at(run.results(run.problem(row)).counters, run.index_in_table(row))) {
    if (const std::optional<std::string> stage = stage_timed_by(counter)) {
      times.push_back({*stage, counter.value});
    }
  }
  return times;
}

}  // namespace portune::analysis
