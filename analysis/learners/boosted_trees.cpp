#include "analysis/learners/boosted_trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "analysis/numbers.hpp"

namespace portune::analysis {
namespace {

/// The share of a normal distribution that lies over one deviation below its mean.
constexpr double normal_tail = 0.16;

// A loss gives the way downhill from a residual, and the constant that fits some residuals best.

struct SquaredLoss {
  [[nodiscard]] static double descent(double residual) { return residual; }
  [[nodiscard]] static double best_constant(std::span<const double> residuals) {
    return arithmetic_mean(residuals);
  }
};

struct QuantileLoss {
  double quantile = 0;

  [[nodiscard]] double descent(double residual) const {
    // Rows that are met exactly pull neither way, or equal targets would hide all others.
    if (residual == 0) {
      return 0;
    }
    return residual > 0 ? quantile : quantile - 1;
  }
  [[nodiscard]] double best_constant(std::span<double> residuals) const {
    const auto rank = static_cast<std::ptrdiff_t>(quantile * static_cast<double>(residuals.size()));
    std::ranges::nth_element(residuals, residuals.begin() + rank);
    return residuals.begin()[rank];
  }
};

template <class Loss>
BoostedTrees::Sum boost(const FeatureRows& rows, const BinnedRows& binned,
                        std::span<const double> targets, const Loss& loss,
                        const BoostingSettings& settings, Dice& dice) {
  if (targets.empty()) {
    return {};
  }
  std::vector<double> residuals(targets.begin(), targets.end());
  BoostedTrees::Sum sum{.start = loss.best_constant(residuals)};
  std::ranges::transform(targets, residuals.begin(),
                         [&](double target) { return target - sum.start; });

  std::vector<double> descents(rows.size());
  std::vector<std::vector<double>> residuals_by_node;
  while (sum.trees.size() < settings.stages) {
    std::ranges::transform(residuals, descents.begin(),
                           [&](double residual) { return loss.descent(residual); });
    const RegressionTree shape(binned, descents, every_row(rows.size()), settings.tree, dice);
    const std::vector<RegressionTree::NodeId> leaves = shape.leaves(rows);

    // The gradient chooses the tree's shape, and the loss itself how far each leaf moves.
    std::vector<RegressionTree::Node> nodes = shape.nodes();
    residuals_by_node.resize(std::max(residuals_by_node.size(), nodes.size()));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      residuals_by_node[leaves[row]].push_back(residuals[row]);
    }
    for (std::size_t id = 0; id < nodes.size(); ++id) {
      if (nodes[id].is_leaf()) {
        nodes[id].mean = settings.learning_rate * loss.best_constant(residuals_by_node[id]);
        residuals_by_node[id].clear();
      }
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      residuals[row] -= nodes[leaves[row]].mean;
    }
    sum.trees.emplace_back(std::move(nodes), rows.width());
  }
  return sum;
}

}  // namespace

std::vector<double> BoostedTrees::Sum::at(const FeatureRows& rows) const {
  std::vector<double> values(rows.size(), start);
  for (const RegressionTree& tree : trees) {
    const std::vector<RegressionTree::NodeId> leaves = tree.leaves(rows);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      values[row] += tree.nodes()[leaves[row]].mean;
    }
  }
  return values;
}

BoostedTrees::Sum boost_mean(const FeatureRows& rows, std::span<const double> targets,
                             const BoostingSettings& settings, std::uint64_t seed) {
  Dice dice(seed);
  return boost(rows, BinnedRows(rows), targets, SquaredLoss{}, settings, dice);
}

BoostedTrees::BoostedTrees(const FeatureRows& rows, std::span<const double> targets,
                           const BoostingSettings& settings, std::uint64_t seed) {
  const BinnedRows binned(rows);
  Dice dice(seed);
  m_mean = boost(rows, binned, targets, SquaredLoss{}, settings, dice);
  m_low = boost(rows, binned, targets, QuantileLoss{normal_tail}, settings, dice);
  m_high = boost(rows, binned, targets, QuantileLoss{1 - normal_tail}, settings, dice);
}

std::vector<Prediction> BoostedTrees::predict(const FeatureRows& rows) const {
  const std::vector<double> mean = m_mean.at(rows);
  const std::vector<double> low = m_low.at(rows);
  const std::vector<double> high = m_high.at(rows);
  std::vector<Prediction> predictions(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    // The quantiles are fitted apart, and can cross.
    predictions[row] = {.mean = mean[row], .deviation = std::abs(high[row] - low[row]) / 2};
  }
  return predictions;
}

}  // namespace portune::analysis
