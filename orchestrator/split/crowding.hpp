// What parts of one CPU cost each other. They share caches and memory bandwidth, and often the
// threads of a core, and the smaller part suffers more.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/balance/part.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// For each member, how many times as long a slice takes while all its rivals work as it does
/// alone. Empty if nothing is known.
using Crowding = std::vector<double>;

/// The other CPU parts on the host of a CPU part.
[[nodiscard]] balance::Members rivals_of(std::span<const SquadMember> members, std::size_t member);

/// From the run's earlier split jobs, of any problem, in which the same classes shared a host.
/// Their parts' times are set against results of the same configurations alone.
[[nodiscard]] Crowding recorded_crowding(std::span<const SquadMember> members, const Run& run);

/// With each part slowed in proportion to its rivals' cores that are `at_work`.
[[nodiscard]] balance::Machine crowded(balance::Machine alone, std::span<const SquadMember> members,
                                       const Crowding& crowding, const balance::Members& at_work);

/// How many times as slow as it seems each part is best taken to be. One that is crowded more than
/// its rivals is also the least steady, and if it is late all wait, while if it is early only its
/// own cores do.
[[nodiscard]] std::vector<double> margins_of(std::span<const SquadMember> members,
                                             const Crowding& crowding,
                                             const balance::Members& at_work);

/// With each part's slices dearer by its margin.
[[nodiscard]] balance::Machine with_margins(balance::Machine machine,
                                            std::span<const double> margins);

}  // namespace portune::orchestrator
