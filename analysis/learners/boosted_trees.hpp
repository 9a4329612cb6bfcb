#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/learners/regression_tree.hpp"

namespace portune::analysis {

struct BoostingSettings {
  /// Trees in each of the three sums.
  std::size_t stages = 100;
  /// The share of its correction that each tree keeps.
  double learning_rate = 0.1;
  TreeSettings tree{.max_depth = 3};
};

/// Friedman's gradient boosting. The mean is fitted by squared error. The deviation is half the gap
/// between two further models, of the 16% and the 84% quantile.
class BoostedTrees final : public Regressor {
 public:
  /// Predicts `start` plus the `mean` of the row's leaf in each tree.
  struct Sum {
    double start = 0;
    std::vector<RegressionTree> trees;

    [[nodiscard]] std::vector<double> at(const FeatureRows& rows) const;
  };

  BoostedTrees(const FeatureRows& rows, std::span<const double> targets,
               const BoostingSettings& settings = {}, std::uint64_t seed = 0);

  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows) const override;

 private:
  Sum m_mean;
  Sum m_low;
  Sum m_high;
};

/// The mean alone, for a third of the work.
[[nodiscard]] BoostedTrees::Sum boost_mean(const FeatureRows& rows, std::span<const double> targets,
                                           const BoostingSettings& settings, std::uint64_t seed);

}  // namespace portune::analysis
