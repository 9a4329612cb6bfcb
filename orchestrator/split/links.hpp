// How fast a job's data moves: between its parts, and between each device and its host.
#pragma once

#include <span>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/proposal.hpp"

namespace portune::orchestrator {

/// Over the way that halos take between the parts of the open job, which must be the members.
/// Where nodes are on several hosts, the link between hosts stands for all.
[[nodiscard]] balance::Network measure_network(SplitJob& open,
                                               std::span<const SquadMember> members);

/// Replaces the bandwidths between the devices and their hosts with those of the job's own data, if
/// copies are a telling part of its time. A probe may find twice as much.
void time_copies(SplitJob& open, std::span<const SquadMember> members, Outlook& outlook);

}  // namespace portune::orchestrator
