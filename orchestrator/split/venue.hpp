// Which devices a split is planned for: those of the ranks, or those that a file tells of.
#pragma once

#include <optional>
#include <span>

#include "orchestrator/split/sources.hpp"

namespace portune::orchestrator {

struct Candidates {
  DevicePlan plan;
  /// If not, each host counts as a rank, and nothing is known of the devices' memory.
  bool at_hand = true;
};

/// Throws InputError if the options' choice of devices cannot be met, and SystemError if there are
/// none.
[[nodiscard]] Candidates find_candidates(
    std::span<const std::optional<worker::Inventory>> inventories, const SplitOptions& options,
    const SplitSources& sources, const Notify& note);

}  // namespace portune::orchestrator
