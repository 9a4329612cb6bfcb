// How a night's time is shared. It has no clock of its own.
#pragma once

#include <cstddef>

#include "orchestrator/tuning/deadlines.hpp"

namespace portune::orchestrator {

struct TimeLeft {
  Seconds now{};
  /// When the night must be over.
  Seconds end{};
  /// What the heats of the workloads so far are expected to take yet.
  Seconds owed{};
  /// The next among them.
  std::size_t searches = 1;
};

/// The next search gets an equal share of what is left, so what one does not use goes to the rest.
[[nodiscard]] Deadlines next_search(const TimeLeft& left);

/// Whether enough is free for searches that were cut short to go on.
[[nodiscard]] bool allows_second_turn(const TimeLeft& left);

}  // namespace portune::orchestrator
