// A model's error on applications that it was not trained on.
#pragma once

#include <cstddef>
#include <optional>

#include "analysis/prediction/training_set.hpp"

namespace portune::analysis {

/// Every figure is a factor of at least 1.
struct Accuracy {
  /// Of the larger of the predicted and the measured time over the smaller.
  double time_geometric_mean = 1;
  double time_median = 1;
  /// Of `split_slowdown`, over all pairs of devices.
  double split_geometric_mean = 1;
  double split_median = 1;
};

struct Validation {
  /// How many times a part of the groups was left out.
  std::size_t folds = 0;
  /// From how many devices each part was predicted.
  std::size_t sources = 0;
  /// On devices other than the source.
  std::size_t predictions = 0;
  Accuracy model;
  /// Of its medians, which do not lean.
  Accuracy medians;
  /// Of each pair's median ratio, with no counters.
  Accuracy typical_speed;
  Accuracy equal_split;
  /// The share of the times that lay in their 80% intervals.
  double coverage = 0;
};

/// Predicts each group from `source` or, without one, from as many devices in turn as can be done
/// quickly. Every fit starts afresh, so nothing of a group is in the model that predicts it.
/// Nothing if no group can be predicted from the others.
[[nodiscard]] std::optional<Validation> validate(const TrainingSet& training,
                                                 std::optional<std::size_t> source);

}  // namespace portune::analysis
