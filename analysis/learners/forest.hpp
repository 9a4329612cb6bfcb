#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "analysis/learners/regression_tree.hpp"

namespace portune::analysis {

struct ForestSettings {
  std::size_t trees = 100;
  /// Whether each tree learns from its own draw of the rows, with replacement.
  bool bootstrap = true;
  TreeSettings tree;

  /// Breiman's: the trees differ in their rows.
  [[nodiscard]] static ForestSettings random_forest() { return {}; }
  /// Geurts, Ernst and Wehenkel's: the trees differ in their thresholds.
  [[nodiscard]] static ForestSettings extra_trees() {
    return {.bootstrap = false, .tree = {.thresholds = Thresholds::one_at_random}};
  }
};

/// The mean of many trees. Its variance is that between the trees plus that within their leaves.
class Forest final : public Regressor {
 public:
  Forest(const FeatureRows& rows, std::span<const double> targets,
         const ForestSettings& settings = {}, std::uint64_t seed = 0);
  explicit Forest(std::vector<RegressionTree> trees) : m_trees(std::move(trees)) {}

  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows) const override;

 private:
  std::vector<RegressionTree> m_trees;
};

}  // namespace portune::analysis
