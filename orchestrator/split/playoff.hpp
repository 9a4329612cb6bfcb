// Short runs between numbers of nodes whose predicted times are too close to call.
#pragma once

#include <span>

#include "orchestrator/split/engine/split_job.hpp"
#include "orchestrator/split/options.hpp"
#include "orchestrator/split/proposal.hpp"

namespace portune::orchestrator {

/// Returns `favourite`, or the proposal for another number of nodes if that proves faster. The open
/// job's parts must be the members. It times only a job whose first steps can stand for the rest,
/// and begins no further duel after half a second or 2% of the job.
[[nodiscard]] Proposal play_off(SplitJob& open, const Outlook& outlook,
                                std::span<const SquadMember> members, const Proposal& favourite,
                                const Notify& note);

}  // namespace portune::orchestrator
