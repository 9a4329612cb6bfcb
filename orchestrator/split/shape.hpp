// From what a workload declares to the plain numbers that the solver takes.
#pragma once

#include <span>

#include "analysis/balance/job.hpp"
#include "orchestrator/split/squad.hpp"

namespace portune::orchestrator {

namespace balance = analysis::balance;

/// No exchange overlaps.
[[nodiscard]] balance::Job job_of(const worker::Outline& outline, bool resident);

/// The same job, with halos that travel during every phase that allows it.
[[nodiscard]] balance::Job overlapped(balance::Job job, const worker::Outline& outline);

/// Their nodes, tiles, rivals and memory. Costs, crowding and the network are left to fill in.
[[nodiscard]] balance::Machine machine_of(std::span<const SquadMember> members,
                                          const balance::Job& job);

/// The fewest slices that a part beside others may have.
[[nodiscard]] std::int64_t least_share(const balance::Job& job);
[[nodiscard]] std::int64_t most_share(const SquadMember& member);

/// Of the whole job.
[[nodiscard]] double launches_of(const worker::Outline& outline);
[[nodiscard]] Counter launch_counter(double launches);

/// Shares in proportion to the weights, which add up to `extent`. Some weight must be positive.
[[nodiscard]] balance::Shares shares_by_weight(std::span<const double> weights,
                                               std::int64_t extent);

}  // namespace portune::orchestrator
