#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/prediction/validation.hpp"

namespace portune::cli {

struct TrainingReport {
  std::string path;
  const analysis::TrainingSet& training;
  /// The one device that the validation predicted from, if the user chose one.
  std::optional<std::size_t> source;
};

void print_training_text(const TrainingReport& report,
                         const std::optional<analysis::Validation>& validation);
void print_training_json(const TrainingReport& report,
                         const std::optional<analysis::Validation>& validation);

}  // namespace portune::cli
