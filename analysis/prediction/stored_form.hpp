// A portability model as tables. docs/prediction.md describes them.
#pragma once

#include <cstdint>
#include <memory>

#include "analysis/prediction/training_set.hpp"
#include "core/results/stored_model.hpp"

namespace portune::analysis {

inline constexpr std::uint32_t portability_version = 1;

[[nodiscard]] std::map<std::string, ModelTable> tables_of(const TrainingSet& training);

/// Throws InputError if the tables do not fit together.
[[nodiscard]] std::shared_ptr<const TrainingSet> training_in(const StoredModel& model);

}  // namespace portune::analysis
