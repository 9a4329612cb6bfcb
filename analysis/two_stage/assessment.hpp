// How well the method predicts what it was not trained on.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "analysis/two_stage/splits.hpp"
#include "analysis/two_stage/stages.hpp"

namespace portune::analysis::two_stage {

struct Score {
  /// Empty in a mean over problems.
  std::string problem;
  std::size_t results = 0;
  /// The mean of |predicted - measured| / measured, for each target.
  Outcome errors = no_outcome;
  /// Among results that differ only in the block size: how much slower than the best the one that
  /// was predicted to be fastest is, and the average one. 0.1 is 10%.
  double chosen_block_loss = unmeasured;
  double any_block_loss = unmeasured;
  /// Means over the fits.
  double kept_features = 0;
  double usable_features = 0;
};

/// Fits to each split, selection of features included, and scores the predictions of all. There is
/// a score for each problem: the mean over its devices.
[[nodiscard]] std::vector<Score> scores_of(const DataSet& data, std::span<const Split> splits,
                                           Knowledge knowledge, const Method& method = {});

/// Each counts the same, however many results it has.
[[nodiscard]] Score mean_of(std::span<const Score> scores);

}  // namespace portune::analysis::two_stage
