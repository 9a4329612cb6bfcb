// A search on recorded results: the real scheduler, with a table in place of the devices.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/support/time.hpp"
#include "orchestrator/replay/recorded_table.hpp"
#include "orchestrator/scheduler/search.hpp"

namespace portune::orchestrator {

struct ReplaySettings {
  /// How many devices evaluate side by side.
  std::uint32_t in_flight = 1;
  /// Whether an evaluation lasts as long as its compiling and benchmarking did. Otherwise all last
  /// equally long, and results come in the order of their proposals.
  bool recorded_costs = false;
};

struct Replayed {
  /// In the order in which their evaluations ended.
  std::vector<Row> rows;
  /// How many of them had their energy read.
  std::size_t readings = 0;
  /// The winner, if any was valid and met the limits.
  std::optional<Row> best;
  /// The table's optimum over the winner's value of the objective; 0 if there is no winner.
  double score = 0;
  /// By the recorded costs, if those were the clock.
  Seconds elapsed{};
  /// What the scheduler and the strategy took of this process's CPU time.
  Seconds deciding{};
  /// As Search::reason_to_stop.
  std::string reason_to_stop;
};

/// Finalists do not race, since a table has only one time for each. Like a device, the table tells
/// of energy only when it is asked for a reading.
[[nodiscard]] Replayed replay(const RecordedTable& table, SearchPlan plan,
                              const ReplaySettings& settings);

}  // namespace portune::orchestrator
