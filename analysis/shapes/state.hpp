// All that a model consists of.
#pragma once

#include <string>
#include <vector>

#include "analysis/learners/neural_ensemble.hpp"
#include "analysis/shapes/features.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis::shapes {

struct ModelState {
  std::string problem;
  /// As ProblemRecord::identity, at one of the sizes.
  Identity identity;
  std::vector<std::string> parameters;
  std::vector<std::string> size_names;
  /// These two are as in DataSet.
  SpaceDefinition space;
  std::map<std::string, std::string> compiler_options;
  std::vector<Target> targets;
  /// One for each of those.
  std::vector<Portfolio> portfolios;

  std::vector<Shape> shapes;
  /// A shape that is further than this from all of those is far, as a ShapeCloud measures it.
  double reach = 0;

  FeaturePlan features;
  /// Of each feature in training. A network is not asked beyond them.
  std::vector<Interval> ranges;
  /// Predicts ShapeCase::merit, but for an amount that is the same throughout a case.
  NeuralEnsemble::State network;
};

}  // namespace portune::analysis::shapes
