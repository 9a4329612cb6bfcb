#pragma once

#include <optional>

#include "analysis/prediction/portability_model.hpp"
#include "orchestrator/split/options.hpp"
#include "orchestrator/split/tuned_results.hpp"

namespace portune::orchestrator {

/// The files that a split is planned from.
struct SplitSources {
  /// As `tune` would see it: its record, its spaces and its bundle.
  TuningPlan problem;
  std::optional<TunedResults> tuned;
  std::optional<analysis::PortabilityModel> model;
};

/// Throws InputError for a file that is unreadable, or has nothing on the problem.
[[nodiscard]] SplitSources read_sources(const SplitOptions& options, const Notify& note);

}  // namespace portune::orchestrator
