// Joins the three steps of a prediction: to the wanted size, to trained classes, to probed ones.
#pragma once

#include <span>
#include <vector>

#include "analysis/prediction/portability_model.hpp"
#include "analysis/prediction/training_set.hpp"

namespace portune::analysis {

/// As PortabilityModel::predict.
[[nodiscard]] std::vector<Forecasts> forecast_all(const TrainingSet& training,
                                                  std::span<const Query> queries,
                                                  std::span<const DeviceProfile> targets);

}  // namespace portune::analysis
