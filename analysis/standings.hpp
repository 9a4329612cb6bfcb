// Who wins on each class of device.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/goal.hpp"
#include "core/results/run.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {

/// A valid result.
struct Timing {
  Row row = 0;
  double time_ms = 0;
  /// Holds the median with 95% confidence. Absent without samples, or if the time is outside.
  std::optional<Interval> interval_ms;
  /// As Goal::figures_in. All are measured, though some may come from an earlier result.
  Figures figures;
  /// The objective at the ends of a time's interval, if it depends on no other measurement.
  std::optional<Interval> objective_interval;
};

/// How many times better the winner is than the default configuration, by the objective.
struct Gain {
  double factor = 1;
  /// From the ends of the two intervals. Only results of the same final round give one.
  std::optional<Interval> interval;
};

struct Standing {
  ProblemId problem = 0;
  ClassId device_class = 0;
  Goal goal;
  /// Configurations, by the Status of the result that counts.
  std::array<std::size_t, status_count> counts{};

  std::optional<Timing> winner;
  /// Whether the winner won the latest final round, and was read there if the goal needs that.
  bool confirmed = false;
  /// The valid results of the latest final round that meet the limits, best first.
  std::vector<Timing> finalists;
  /// If none meets the limits, the one that exceeds them least.
  std::optional<Timing> nearest_miss;
  /// The valid configurations whose energy has been read.
  std::vector<Timing> metered;

  /// Nothing if there is no default configuration, or it was not tried.
  std::optional<Status> default_status;
  std::optional<Timing> default_timing;
  std::optional<Gain> gain;

  /// What the winner's outputs were compared with.
  std::string verified_against;
  /// What a program must do to run the winner, besides setting its parameters.
  std::optional<std::string> how_to_apply;
};

/// How many configurations have a result.
[[nodiscard]] std::size_t tried(const Standing& standing);
[[nodiscard]] std::size_t failed(const Standing& standing);
/// Whether some were tried, and all of them failed.
[[nodiscard]] bool is_broken(const Standing& standing);

/// One for the current version of each problem on each of its classes.
///
/// A configuration that was ever wrong, whose latest result is a failure, or that is not known to
/// meet the limits, cannot win. Of the others, the best in the latest final round with that
/// objective does, unless a result that the round did not know of is better. If that round is a
/// heat, each finalist has the time of its median heat.
///
/// Without a goal, each problem has that of its latest session.
[[nodiscard]] std::vector<Standing> standings(const Run& run, const std::optional<Goal>& goal = {});

/// Those of one problem, which must have had a session.
[[nodiscard]] std::vector<Standing> standings(const Run& run, ProblemId problem,
                                              const std::optional<Goal>& goal = {});

/// That of one of `classes_of` the problem.
[[nodiscard]] Standing standing_on(const Run& run, ProblemId problem, ClassId device_class,
                                   const std::optional<Goal>& goal = {});

}  // namespace portune::analysis
