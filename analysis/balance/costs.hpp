// From what was measured or predicted for one device to its costs in a split job.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analysis/balance/job.hpp"
#include "analysis/prediction/portability_model.hpp"
#include "core/results/run.hpp"

namespace portune::analysis::balance {

using Sizes = std::map<std::string, std::int64_t>;

/// The job at hand, beside the run that was timed.
struct Scale {
  std::int64_t extent = 1;
  /// How many times the work it has.
  double work = 1;
  /// How many times the launches.
  double launches = 1;
};

/// By the declared work if both have some, and otherwise by the product of the sizes.
[[nodiscard]] double work_ratio(const ProblemRecord& timed, const Sizes& sizes,
                                const std::optional<Work>& work);

/// `alone` is of a whole run on the device, and needs only a time. Its wall and transfer times, its
/// counters and the probe's `attributes` are used where they are there.
[[nodiscard]] Costs costs_of(const Measurement& alone, std::span<const Counter> attributes,
                             const Scale& scale);

/// Those of a valid result.
[[nodiscard]] Costs costs_of(const Run& run, Row row, const Scale& scale);

/// From a model's forecast at the job's own size. `measured` is one of its query, for the number of
/// launches, and `attributes` are the target's.
[[nodiscard]] Costs costs_of(const Forecast& forecast, const Observation& measured,
                             std::span<const Counter> attributes, const Scale& scale);

/// The latest version of the problem that has these sizes, or else its current version. Throws
/// InputError, listing the choices, if the run has no such problem.
[[nodiscard]] ProblemId tuned_version(const Run& run, std::string_view name, const Sizes& sizes);

}  // namespace portune::analysis::balance
