// A configuration for each class of device, such that they can run one job together.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "orchestrator/split/tuned_results.hpp"

namespace portune::orchestrator {

struct ClassEntry {
  ClassResults results;
  /// How many of its devices take part.
  std::size_t devices = 1;
};

struct ClassChoice {
  Values configuration;
  /// Nothing if it has no result there.
  std::optional<Row> row;
};

/// One for each class, all in `space` and agreeing in its uniform parameters: of the combinations
/// that were measured, the one with the greatest joint speed. A class with no result among those
/// gets what is nearest to its winner or else to `defaults`; nothing if all of that has failed.
[[nodiscard]] std::vector<std::optional<ClassChoice>> choose_configurations(
    std::span<const ClassEntry> classes, const Space& space, const Values& defaults);

}  // namespace portune::orchestrator
