#include "analysis/two_stage/feature_selection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/two_stage/estimator.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::size_t selection_folds = 4;
/// No further fold is tried once this many examples have been held out.
constexpr std::size_t enough_to_select = 250;
/// Features can stand in for each other, so their uses are measured again after each step.
constexpr std::size_t selection_steps = 8;
/// An error has not grown if it is within this share, this amount, and its own standard error.
constexpr double error_share = 0.1;
constexpr double error_slack = 0.005;

/// How a set of features does on held-out examples, in mean absolute errors of logarithms.
struct Trial {
  Outcome errors{};
  /// For each feature, how much the errors of all targets grow if its values are shuffled.
  std::vector<double> uses;
};

double held_out_count(std::span<const Fold> folds) {
  double count = 0;
  for (const Fold& fold : folds) {
    count += static_cast<double>(fold.held_out.size());
  }
  return count;
}

double total_error(const Estimator& estimator, const FeatureRows& rows,
                   std::span<const double> targets) {
  double sum = 0;
  for (std::size_t row = 0; const double estimate : estimator.at(rows)) {
    const double error = std::abs(estimate - targets[row++]);
    sum += std::isnan(error) ? 0 : error;
  }
  return sum;
}

/// `asked`, with the values of one feature drawn from `rows`.
FeatureRows scrambled(const FeatureRows& asked, std::size_t feature, const FeatureRows& rows) {
  Dice dice(feature);
  FeatureRows result(asked.width());
  std::vector<double> values;
  for (std::size_t row = 0; row < asked.size(); ++row) {
    values.assign(asked[row].begin(), asked[row].end());
    values[feature] = rows[dice.below(rows.size())][feature];
    result.push_back(values);
  }
  return result;
}

Trial try_features(const Examples& examples, std::span<const Fold> folds,
                   std::span<const Feature> features) {
  const FeatureRows rows = rows_of(examples, features);
  Recipe recipe = Recipe::suiting(examples, features);
  recipe.is_rough = true;
  Trial trial{.uses = std::vector(features.size(), 0.0)};
  for (std::size_t target = 0; target < target_names.size(); ++target) {
    const std::vector<double> targets = logarithms(examples, target);
    for (const Fold& fold : folds) {
      const std::vector<double> taught = pick(targets, fold.training);
      if (!is_learnable(taught)) {
        continue;
      }
      const Estimator estimator = Estimator::fit(pick(rows, fold.training), taught, recipe);
      const FeatureRows asked = pick(rows, fold.held_out);
      const std::vector<double> answers = pick(targets, fold.held_out);
      const double error = total_error(estimator, asked, answers);
      trial.errors[target] += error / held_out_count(folds);
      for (std::size_t feature = 0; feature < features.size(); ++feature) {
        trial.uses[feature] +=
            total_error(estimator, scrambled(asked, feature, rows), answers) - error;
      }
    }
  }
  return trial;
}

std::vector<Feature> most_useful(const std::vector<Feature>& features, std::span<const double> uses,
                                 std::size_t count) {
  std::vector<std::size_t> order = every_row(features.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t one) { return uses[one]; });
  order.resize(count);
  std::ranges::sort(order);
  return pick(features, order);
}

}  // namespace

std::vector<Feature> select_features(const Examples& examples, std::vector<Feature> features) {
  std::vector<Fold> folds = inner_folds(examples, selection_folds);
  const std::size_t surplus = features.size() / 2;
  if (surplus == 0 || folds.empty()) {
    return features;
  }
  folds.resize(std::min(folds.size(), enough_to_select / folds.front().held_out.size() + 1));

  const std::size_t all = features.size();
  const std::size_t steps = std::min(surplus, selection_steps);
  Trial trial = try_features(examples, folds, features);
  const Outcome first_errors = trial.errors;
  if (first_errors[time_target] == 0 && std::ranges::max(trial.uses) == 0) {
    // There were too few examples to learn anything.
    return features;
  }
  const double chance = 1 / std::sqrt(held_out_count(folds));
  std::vector<Feature> kept = features;
  for (std::size_t step = 1; step <= steps; ++step) {
    features = most_useful(features, trial.uses, all - surplus * step / steps);
    trial = try_features(examples, folds, features);
    if (std::ranges::equal(trial.errors, first_errors, [&](double now, double first) {
          return now <= first * (1 + error_share + chance) + error_slack;
        })) {
      kept = features;
    }
  }
  return kept;
}

}  // namespace portune::analysis::two_stage
