#include "orchestrator/nightly/timetable.hpp"

#include <algorithm>

namespace portune::orchestrator {
namespace {

/// Of a share. The rest is for the workload's finals and heats, whose cost is not known yet.
constexpr double searching_part = 2.0 / 3;
/// A workload with no result wastes all its share, so it may take this long to get one.
constexpr Seconds time_for_a_result{30};

}  // namespace

Deadlines next_search(const TimeLeft& left) {
  const Seconds remaining = std::max(left.end - left.now, Seconds());
  // When time is short, results for all matter more than every heat for the first few.
  const Seconds free = std::max(remaining - left.owed, remaining / 2);
  const Seconds share = free / static_cast<double>(left.searches);
  return {.search = left.now + searching_part * share,
          .end = std::min(left.now + std::max(2 * share, time_for_a_result), left.end)};
}

bool allows_second_turn(const TimeLeft& left) { return left.end - left.now > 2 * left.owed; }

}  // namespace portune::orchestrator
