// What a configuration would launch, found without a device.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "worker/executor/site.hpp"
#include "worker/problems/geometry.hpp"

namespace portune::worker {

/// Throws a ConfigurationFailure with Status::invalid if the launch is past the device's limits.
void require_launchable(const Launch& launch, const Site& site);

/// The launches of the first and the last step, as far as they do not depend on data read back.
/// Throws as require_launchable does, and likewise if their sizes cannot be worked out.
std::vector<Launch> preview(const Site& site, const Values& configuration);

/// Those of one phase over one stretch of a part, likewise, for any device.
[[nodiscard]] std::vector<Launch> launches_in(const Workload& workload,
                                              const Declaration& declaration,
                                              const Values& configuration, Position position,
                                              Range part, Range stretch);

/// The shapes of what `preview` finds, for any device.
[[nodiscard]] std::vector<Geometry> geometries_of(const Workload& workload,
                                                  std::span<const Values> configurations);

/// The buffer that an argument passes, as it is or as an image.
[[nodiscard]] std::optional<BufferId> buffer_behind(const Argument& argument);

}  // namespace portune::worker
