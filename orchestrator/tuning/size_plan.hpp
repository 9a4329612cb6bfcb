// Fits the search at one of many sizes to what the others have shown.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "orchestrator/tuning/experience.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

enum class Visit : std::uint8_t {
  /// A search of the whole space.
  explore,
  /// The same, but it leaves some of the budget for a second visit.
  explore_first,
  /// That visit, at which the size tries what later ones have found.
  explore_again,
  /// A short search among configurations whose programs other sizes have built.
  sample,
};

/// Sets the plan's priors, and for some visits its budget and space. Returns Agenda::entrants.
[[nodiscard]] std::vector<std::vector<Values>> apply_experience(
    TuningPlan& plan, Visit visit, const Experience& experience, const Run& run,
    std::span<const DeviceClass> classes);

}  // namespace portune::orchestrator
