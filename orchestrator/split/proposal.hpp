// The solver's answer, with the two things that it takes as given weighed too: whether halos
// overlap, and what parts of one CPU cost each other.
#pragma once

#include <optional>
#include <span>

#include "analysis/balance/solver.hpp"
#include "orchestrator/split/crowding.hpp"

namespace portune::orchestrator {

/// All that the time of a split is predicted from.
struct Outlook {
  /// Without overlap.
  balance::Job job;
  /// With each member's costs while it runs alone.
  balance::Machine machine;
  Crowding crowding;

  /// As it is while those with a share are at work.
  [[nodiscard]] balance::Machine machine_for(std::span<const SquadMember> members,
                                             const balance::Shares& shares) const {
    return crowded(machine, members, crowding, balance::members_of(shares));
  }
};

struct Proposal {
  /// With overlap if that is predicted to pay.
  balance::Job job;
  balance::Split split;
};

/// The fastest, on exactly `nodes` nodes if that is given. Throws InputError if none fits.
[[nodiscard]] Proposal propose(const Outlook& outlook, std::span<const SquadMember> members,
                               std::optional<std::size_t> nodes = {});

/// A split to compare with.
struct Alternative {
  balance::Shares shares;
  double time_ms = 0;
};

/// Both give nothing if no such split fits the devices' memory.
[[nodiscard]] std::optional<Alternative> equal_split(const Outlook& outlook,
                                                     std::span<const SquadMember> members);
[[nodiscard]] std::optional<Alternative> best_single_device(const Outlook& outlook,
                                                            std::span<const SquadMember> members);

}  // namespace portune::orchestrator
