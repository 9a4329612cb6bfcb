// What earlier jobs say of how much parts of one CPU slow each other.
#pragma once

#include <span>

#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// Sets the tenants' crowding from the run's split jobs, of any problem, in which the same classes
/// shared a host. Their parts' times are set against results of the same configurations alone.
/// Returns whether there were any.
[[nodiscard]] bool recall_crowding(const Run& run, std::span<const SquadMember> members,
                                   balance::Machine& machine);

}  // namespace portune::orchestrator
