#pragma once

#include <span>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// Over the way that halos take between the parts of the open job, which must be the members.
/// Where nodes are on several hosts, the link between hosts stands for all.
[[nodiscard]] balance::Network measure_network(SplitJob& open,
                                               std::span<const SquadMember> members);

}  // namespace portune::orchestrator
