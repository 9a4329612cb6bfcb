#include "analysis/learners/forest.hpp"

#include <algorithm>

#include "analysis/learners/mixture.hpp"

namespace portune::analysis {

Forest::Forest(const FeatureRows& rows, std::span<const double> targets,
               const ForestSettings& settings, std::uint64_t seed) {
  const BinnedRows binned(rows);
  Dice dice(seed);
  std::vector<std::size_t> sample = every_row(rows.size());
  while (m_trees.size() < settings.trees) {
    if (settings.bootstrap) {
      std::ranges::generate(sample, [&] { return dice.below(rows.size()); });
    }
    m_trees.emplace_back(binned, targets, sample, settings.tree, dice);
  }
}

std::vector<Prediction> Forest::predict(const FeatureRows& rows) const {
  std::vector<Mixture> mixtures(rows.size());
  for (const RegressionTree& tree : m_trees) {
    const std::vector<RegressionTree::NodeId> leaves = tree.leaves(rows);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const RegressionTree::Node& leaf = tree.nodes()[leaves[row]];
      mixtures[row].add(leaf.mean, leaf.variance);
    }
  }
  std::vector<Prediction> predictions(rows.size());
  std::ranges::transform(mixtures, predictions.begin(), &Mixture::prediction);
  return predictions;
}

}  // namespace portune::analysis
