#include "analysis/two_stage/estimator.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace portune::analysis::two_stage {
namespace {

constexpr std::ptrdiff_t fewest_to_learn = 3;
constexpr std::size_t fewest_trees = 30;
constexpr std::size_t most_trees = 200;
/// About what it gains to correct one row by 1%, or a hundred by 0.1%. Less is mostly noise, and
/// would fill the model's file.
constexpr double worthwhile_gain = 1e-4;

/// More rows bear more trees, which then take smaller steps. Thresholds at random blur the steps
/// between the few values that a parameter has.
BoostingSettings boosting_for(std::size_t rows, const Recipe& recipe) {
  const std::size_t trees =
      recipe.is_rough ? fewest_trees : std::clamp(rows / 4, fewest_trees, most_trees);
  return {.stages = trees,
          .learning_rate = std::max(0.15, 6 / static_cast<double>(trees)),
          .tree = {.max_depth = 6,
                   .min_leaf = 2,
                   .thresholds = Thresholds::one_at_random,
                   .min_gain = worthwhile_gain}};
}

/// For each example the number of its piece, from 0.
std::vector<std::size_t> inner_pieces(const Examples& examples) {
  for (const auto name : {&Case::problem, &Case::device}) {
    if (differ_in(examples, name)) {
      std::map<std::string_view, std::size_t> numbers;
      std::vector<std::size_t> pieces;
      for (const Example* example : examples) {
        pieces.push_back(numbers.try_emplace(example->source->*name, numbers.size()).first->second);
      }
      return pieces;
    }
  }
  std::vector<std::size_t> pieces = every_row(examples.size());
  Dice(0).shuffle(pieces);
  return pieces;
}

}  // namespace

// A few devices or problems would fit a line through anything that happens to tell them apart.
// Trees at least stay among the values that they have seen.
Recipe Recipe::suiting(const Examples& examples, std::span<const Feature> features) {
  const bool pools_problems = differ_in(examples, &Case::problem);
  const bool pools_devices = differ_in(examples, &Case::device);
  Recipe recipe;
  for (const Feature& feature : features) {
    using enum Trend::Reach;
    const bool grows = feature.origin == Origin::size || feature.origin == Origin::grid;
    const bool tells_apart = pools_problems || (pools_devices && !feature.is_setting());
    recipe.reaches.push_back(tells_apart ? none : grows ? open : closed);
  }
  return recipe;
}

Estimator Estimator::fit(const FeatureRows& rows, std::span<const double> targets,
                         const Recipe& recipe) {
  FeatureRows known(rows.width());
  std::vector<double> residuals;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!std::isnan(targets[row])) {
      known.push_back(rows[row]);
      residuals.push_back(targets[row]);
    }
  }
  Trend trend = Trend::fit(known, residuals, recipe.reaches);
  std::ranges::transform(residuals, trend.at(known), residuals.begin(), std::minus());
  return {std::move(trend), boost_mean(known, residuals, boosting_for(known.size(), recipe), 0)};
}

std::vector<double> Estimator::at(const FeatureRows& rows) const {
  std::vector<double> values = trend.at(rows);
  std::ranges::transform(values, trees.at(rows), values.begin(), std::plus());
  return values;
}

std::vector<double> logarithms(const Examples& examples, std::size_t target) {
  std::vector<double> values(examples.size());
  std::ranges::transform(examples, values.begin(), [&](const Example* example) {
    return std::log(example->source->outcome[target]);
  });
  return values;
}

bool is_learnable(std::span<const double> targets) {
  return std::ranges::count_if(targets, [](double value) { return !std::isnan(value); }) >=
         fewest_to_learn;
}

std::vector<Fold> inner_folds(const Examples& examples, std::size_t count) {
  if (examples.size() < 2) {
    return {};
  }
  const std::vector<std::size_t> pieces = inner_pieces(examples);
  std::vector<Fold> folds(std::min(count, std::ranges::max(pieces) + 1));
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (std::size_t row = 0; row < pieces.size(); ++row) {
      (pieces[row] % folds.size() == fold ? folds[fold].held_out : folds[fold].training)
          .push_back(row);
    }
  }
  return folds;
}

FeatureRows pick(const FeatureRows& rows, std::span<const std::size_t> positions) {
  FeatureRows picked(rows.width());
  for (const std::size_t position : positions) {
    picked.push_back(rows[position]);
  }
  return picked;
}

}  // namespace portune::analysis::two_stage
