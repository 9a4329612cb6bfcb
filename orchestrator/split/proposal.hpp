// The solver's answer, with the one thing that it takes as given weighed too: whether halos
// overlap.
#pragma once

#include <optional>
#include <span>

#include "analysis/balance/solver.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::orchestrator {

/// All that the time of a split is predicted from.
struct Outlook {
  /// Without overlap.
  balance::Job job;
  balance::Machine machine;
};

struct Proposal {
  /// With overlap if that is predicted to pay.
  balance::Job job;
  balance::Solution split;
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
