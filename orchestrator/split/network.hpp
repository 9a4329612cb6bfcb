#pragma once

#include <span>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// For devices that are not at hand: shared memory within a node, and 25 Gbit Ethernet between.
inline constexpr balance::Network usual_network{.within_node = {0.02, 5},
                                                .between_nodes = {0.05, 3}};

/// Over the way that halos take between the parts of the open job, which must be the members.
/// Where nodes are on several hosts, the link between hosts stands for all.
[[nodiscard]] balance::Network measure_network(SplitJob& open,
                                               std::span<const SquadMember> members);

}  // namespace portune::orchestrator
