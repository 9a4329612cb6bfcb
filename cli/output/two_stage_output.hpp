#pragma once

#include <span>
#include <string>

#include "analysis/two_stage/forecast.hpp"

namespace portune::cli {

[[nodiscard]] std::string two_stage_training_text(const analysis::two_stage::Model& model);
[[nodiscard]] std::string two_stage_training_json(const analysis::two_stage::Model& model);

[[nodiscard]] std::string two_stage_forecasts_csv(
    std::span<const analysis::two_stage::Forecast> forecasts);
[[nodiscard]] std::string two_stage_forecasts_json(
    std::span<const analysis::two_stage::Forecast> forecasts);

}  // namespace portune::cli
