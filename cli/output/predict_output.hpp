#pragma once

#include <span>
#include <string>

#include "analysis/prediction/portability_model.hpp"

namespace portune::cli {

struct Predictions {
  /// Each with its extent.
  std::span<const analysis::Query> queries;
  /// For each of them.
  std::span<const analysis::Forecasts> answers;
  /// For each of an answer's times.
  std::span<const std::string> devices;
};

[[nodiscard]] std::string predictions_csv(const Predictions& predictions);
[[nodiscard]] std::string predictions_json(const Predictions& predictions);
/// To standard error.
void print_prediction_warnings(const Predictions& predictions);

}  // namespace portune::cli
