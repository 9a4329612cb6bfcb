#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "analysis/learners/binned_rows.hpp"
#include "analysis/learners/regressor.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis {

/// Which thresholds a node tries on each feature.
enum class Thresholds : std::uint8_t { all, one_at_random };

struct TreeSettings {
  std::size_t max_depth = std::numeric_limits<std::size_t>::max();
  /// A node with fewer rows is not split.
  std::size_t min_split = 2;
  std::size_t min_leaf = 1;
  /// The share of the features that a node tries, not counting those that cannot split it.
  double feature_share = 1;
  Thresholds thresholds = Thresholds::all;
  /// A split that lowers the sum of squared errors by less is not made.
  double min_gain = 0;
};

/// A binary tree whose every split lowers the squared error as far as the settings let it.
/// It predicts the mean and the deviation of the targets in a row's leaf.
class RegressionTree final : public Regressor {
 public:
  using NodeId = std::uint32_t;

  struct Node {
    /// Of the targets of the `count` rows that reached it.
    double mean = 0;
    double variance = 0;
    /// Rows whose `feature` is at most this go left.
    double threshold = 0;
    std::uint32_t count = 0;
    std::uint32_t feature = 0;
    /// The root is nobody's child, so 0 marks a leaf.
    NodeId left = 0;

    [[nodiscard]] NodeId right() const { return left + 1; }
    [[nodiscard]] bool is_leaf() const { return left == 0; }
  };

  /// The seed also decides between equally good splits.
  RegressionTree(const FeatureRows& rows, std::span<const double> targets,
                 const TreeSettings& settings = {}, std::uint64_t seed = 0);
  /// For ensembles, whose trees share their bins. It learns from the rows that `sample` lists,
  /// each as often as it is listed.
  RegressionTree(const BinnedRows& rows, std::span<const double> targets,
                 std::vector<std::size_t> sample, const TreeSettings& settings, Dice& dice);
  /// Restores a tree from its `nodes()`. Throws InputError unless they make one for rows of that
  /// width.
  RegressionTree(std::vector<Node> nodes, std::size_t width);

  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows) const override;
  /// The leaf that each row ends in.
  [[nodiscard]] std::vector<NodeId> leaves(const FeatureRows& rows) const;

  /// The root is first, and children come after their parent.
  [[nodiscard]] const std::vector<Node>& nodes() const { return m_nodes; }
  /// By how much a node's split lowers the sum of squared errors; 0 for a leaf.
  [[nodiscard]] double gain(NodeId node) const;

 private:
  std::vector<Node> m_nodes;
};

/// The numbers from 0 to `count` - 1: the sample that leaves no row out.
[[nodiscard]] std::vector<std::size_t> every_row(std::size_t count);

}  // namespace portune::analysis
