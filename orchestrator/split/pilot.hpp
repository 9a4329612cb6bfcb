// Short runs of a job, to find what it costs its devices.
#pragma once

#include <span>
#include <vector>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/proposal.hpp"

namespace portune::orchestrator {

/// Fills in the costs and the crowding of an outlook that has its network. The open job's parts
/// must be the members, each with room for `least_share`. They run side by side as they will in the
/// job, and one of each class runs alone.
void fly_pilot(SplitJob& open, std::span<const SquadMember> members, Outlook& outlook);

/// Some slices and steps of the job on one part.
struct Sampling {
  std::int64_t slices = 0;
  std::int64_t steps = 0;
  /// The medians of a few runs.
  worker::PartTimes times;
  /// Of the whole job, at this pace.
  balance::Costs costs;
};

/// At rising sizes, of which the last takes some tens of milliseconds or is the whole job.
[[nodiscard]] std::vector<Sampling> sample_alone(SplitJob& open, const balance::Job& job,
                                                 std::span<const SquadMember> members,
                                                 std::size_t part);

}  // namespace portune::orchestrator
