// Who may take part in a split job, and with which configuration.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/split/sources.hpp"
#include "worker/split/outline.hpp"

namespace portune::orchestrator {

struct SquadMember {
  PlannedDevice device;
  /// Its class before it gave up any cores to feed GPUs, which is how files know it.
  DeviceClass known_as;
  Values configuration;
  /// The tuning result of that configuration on its class.
  std::optional<Row> tuned;
  /// Empty until `outline_squad` fills it in.
  worker::Outline outline;
};

struct Absentee {
  PlannedDevice device;
  /// A clause.
  std::string reason;
};

struct Squad {
  /// In the order of their slices: by host, and there by rank.
  std::vector<SquadMember> members;
  std::vector<Absentee> absentees;
};

/// Each physical device once, with the fastest configurations that agree in all uniform parameters.
/// None has failed on its class. A device without results gets the defaults, or what is nearest.
[[nodiscard]] Squad choose_squad(const DevicePlan& devices, const TuningPlan& problem,
                                 const std::optional<TunedResults>& tuned, const Notify& note);

/// A GPU's driver keeps a core busy. Takes one for each GPU from a CPU device that has them all.
void spare_cores(Squad& squad, const DevicePlan& devices, const Notify& note);

/// Each part of a CPU reports all of its host's memory. Divides that by their cores.
void share_memory(Squad& squad);

/// Has the workload say what each member would do.
void outline_squad(Squad& squad, const ProblemBundle& bundle);

/// Makes absentees of the members for which `reason` gives one.
void excuse(Squad& squad,
            const std::function<std::optional<std::string>(const SquadMember&)>& reason);

/// As in "device 2 (NVIDIA H100 on node7)".
[[nodiscard]] std::string title_of(const PlannedDevice& device);

}  // namespace portune::orchestrator
