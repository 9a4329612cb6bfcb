// The learner of both stages, and the folds in which it is tried.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/learners/boosted_trees.hpp"
#include "analysis/learners/trend.hpp"
#include "analysis/two_stage/features.hpp"

namespace portune::analysis::two_stage {

/// How the estimators for one set of examples and features are fitted.
struct Recipe {
  std::vector<Trend::Reach> reaches;
  /// With fewer trees, for comparing sets of features.
  bool is_rough = false;

  [[nodiscard]] static Recipe suiting(const Examples& examples, std::span<const Feature> features);
};

/// A trend, for the way from one size to the next and beyond, and trees for what that leaves.
struct Estimator {
  Trend trend;
  BoostedTrees::Sum trees;

  /// Rows whose target is not a number are left out; there must be another. Columns after the
  /// recipe's features serve the trees alone.
  [[nodiscard]] static Estimator fit(const FeatureRows& rows, std::span<const double> targets,
                                     const Recipe& recipe);

  [[nodiscard]] std::vector<double> at(const FeatureRows& rows) const;
};

/// The logarithm of each example's target, which is what estimators learn.
[[nodiscard]] std::vector<double> logarithms(const Examples& examples, std::size_t target);
/// Whether enough of the values are numbers to learn from.
[[nodiscard]] bool is_learnable(std::span<const double> targets);

/// The examples less some, and those.
struct Fold {
  std::vector<std::size_t> training;
  std::vector<std::size_t> held_out;
};

/// Holds out each example once, in up to `count` folds; none if there is only one example. Where
/// there are several problems, or else several devices, each stays in one piece.
[[nodiscard]] std::vector<Fold> inner_folds(const Examples& examples, std::size_t count);

[[nodiscard]] FeatureRows pick(const FeatureRows& rows, std::span<const std::size_t> positions);

template <class T>
[[nodiscard]] std::vector<T> pick(const std::vector<T>& items,
                                  std::span<const std::size_t> positions) {
  std::vector<T> picked;
  picked.reserve(positions.size());
  for (const std::size_t position : positions) {
    picked.push_back(items[position]);
  }
  return picked;
}

}  // namespace portune::analysis::two_stage
