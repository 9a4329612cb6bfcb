#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/two_stage/forecast.hpp"

namespace portune::cli {

[[nodiscard]] std::string two_stage_training_text(const analysis::two_stage::Model& model);
[[nodiscard]] std::string two_stage_training_json(const analysis::two_stage::Model& model);

/// Says which devices have too few counts for the first stage.
void note_missing_targets(const analysis::two_stage::Model& model);

/// `inactive` has the inactive parameters of each forecast.
[[nodiscard]] std::string two_stage_forecasts_csv(
    std::span<const analysis::two_stage::Forecast> forecasts,
    std::span<const std::vector<std::string>> inactive);
[[nodiscard]] std::string two_stage_forecasts_json(
    std::span<const analysis::two_stage::Forecast> forecasts,
    std::span<const std::vector<std::string>> inactive);
/// Once for each reason to trust them less.
void warn_of_forecasts(const analysis::two_stage::Model& model,
                       std::span<const analysis::two_stage::Forecast> forecasts);

}  // namespace portune::cli
