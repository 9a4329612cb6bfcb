// Short runs of a job, to find what it costs its devices.
#pragma once

#include <span>
#include <vector>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// One for each part of the open job, which must be the members. They run side by side as they will
/// in the job, since they may share memory bandwidth or cores; and in turn if the job has too few
/// slices for all. Each must have room for `least_share`.
[[nodiscard]] std::vector<balance::Costs> piloted_costs(SplitJob& open, const balance::Job& job,
                                                        std::span<const SquadMember> members);

/// Some slices and steps of the job on one part alone.
struct Sampling {
  std::int64_t slices = 0;
  std::int64_t steps = 0;
  /// By the device's clock.
  double kernels_ms = 0;
  /// Of the whole job, at this pace.
  balance::Costs costs;
};

/// At rising sizes, of which the last takes some tens of milliseconds or is the whole job.
[[nodiscard]] std::vector<Sampling> sample_alone(SplitJob& open, const balance::Job& job,
                                                 std::span<const SquadMember> members,
                                                 std::size_t part);

}  // namespace portune::orchestrator
