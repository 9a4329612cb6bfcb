// What a job costs its devices, by tuning results or by a model.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "orchestrator/split/pilot.hpp"

namespace portune::orchestrator {

/// Nothing if its configuration has no result.
[[nodiscard]] std::optional<balance::Costs> tuned_costs(const SquadMember& member,
                                                        const TunedResults& tuned,
                                                        const ProblemRecord& problem);

/// What a model is asked with.
struct Evidence {
  analysis::Query query;
  /// Those of the device that was measured. They stand in for what the model does not predict, on a
  /// device that was not probed: launches and transfers.
  std::optional<balance::Costs> measured_costs;
};

/// Of one member's short runs.
[[nodiscard]] Evidence evidence_of(std::span<const Sampling> samplings, const SquadMember& member,
                                   const ProblemRecord& problem);

/// One for each member; nothing if the model does not know its class and it was not probed. Throws
/// InputError if that is so of all the devices in the evidence.
[[nodiscard]] std::vector<std::optional<balance::Costs>> modelled_costs(
    std::span<const SquadMember> members, const analysis::PortabilityModel& model,
    const Evidence& evidence, const Notify& note);

}  // namespace portune::orchestrator
