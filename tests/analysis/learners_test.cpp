#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <memory>
#include <numeric>

#include "analysis/learners/boosted_trees.hpp"
#include "analysis/learners/forest.hpp"
#include "analysis/learners/neural_ensemble.hpp"
#include "core/error.hpp"

namespace portune::analysis {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;

struct Data {
  FeatureRows rows;
  std::vector<double> targets;
};

using Function = std::function<double(std::span<const double>)>;

/// Features are uniform on [0, 1).
Data sampled(std::size_t count, std::size_t width, const Function& function, std::uint64_t seed) {
  Dice dice(seed);
  Data data{FeatureRows(width)};
  std::vector<double> row(width);
  while (data.rows.size() < count) {
    std::ranges::generate(row, [&] { return dice.unit(); });
    data.rows.push_back(row);
    data.targets.push_back(function(row));
  }
  return data;
}

FeatureRows column(const std::vector<double>& values) {
  FeatureRows rows(1);
  for (const double& value : values) {
    rows.push_back({&value, 1});
  }
  return rows;
}

double curved(std::span<const double> x) { return 3 * x[0] * x[1] + std::sin(4 * x[2]); }

std::vector<double> field(const std::vector<Prediction>& predictions, double Prediction::*member) {
  std::vector<double> values(predictions.size());
  std::ranges::transform(predictions, values.begin(), member);
  return values;
}

std::vector<double> means(const Regressor& model, const FeatureRows& rows) {
  return field(model.predict(rows), &Prediction::mean);
}

std::vector<double> deviations(const Regressor& model, const FeatureRows& rows) {
  return field(model.predict(rows), &Prediction::deviation);
}

double error_of(const Regressor& model, const Data& data) {
  const std::vector<double> predicted = means(model, data.rows);
  double squares = 0;
  for (std::size_t row = 0; row < predicted.size(); ++row) {
    squares += std::pow(predicted[row] - data.targets[row], 2);
  }
  return std::sqrt(squares / static_cast<double>(predicted.size()));
}

struct Learner {
  std::string name;
  std::function<std::unique_ptr<Regressor>(const Data&, std::uint64_t seed)> fit;
  /// What it may miss `curved` by, whose own deviation is 0.85.
  double tolerance = 0;
};

void PrintTo(const Learner& learner, std::ostream* out) { *out << learner.name; }

template <class Model, class Settings>
Learner learner(const std::string& name, Settings settings, double tolerance) {
  const auto fit = [settings](const Data& data, std::uint64_t seed) {
    return std::make_unique<Model>(data.rows, data.targets, settings, seed);
  };
  return {name, fit, tolerance};
}

class EveryLearner : public ::testing::TestWithParam<Learner> {};

INSTANTIATE_TEST_SUITE_P(
    Learners, EveryLearner,
    ::testing::Values(learner<RegressionTree>("Tree", TreeSettings{}, 0.4),
                      learner<Forest>("RandomForest", ForestSettings::random_forest(), 0.25),
                      learner<Forest>("ExtraTrees", ForestSettings::extra_trees(), 0.2),
                      learner<BoostedTrees>("Boosted", BoostingSettings{}, 0.2),
                      learner<NeuralEnsemble>("Neural", NeuralSettings{.folds = 3}, 0.1)),
    ::testing::PrintToStringParamName());

TEST_P(EveryLearner, PredictsRowsThatItHasNotSeen) {
  const auto model = GetParam().fit(sampled(400, 4, curved, 1), 0);
  EXPECT_LT(error_of(*model, sampled(200, 4, curved, 2)), GetParam().tolerance);
}

TEST_P(EveryLearner, IsNotUpsetByTheUnitOrOriginOfItsTarget) {
  const auto tiny = [](std::span<const double> x) { return 1 + 1e-9 * curved(x); };
  const auto model = GetParam().fit(sampled(400, 4, tiny, 1), 0);
  EXPECT_LT(error_of(*model, sampled(200, 4, tiny, 2)), 1e-9 * GetParam().tolerance);
}

TEST_P(EveryLearner, DependsOnItsSeedAndNothingElse) {
  const Data data = sampled(40, 4, curved, 1);
  const FeatureRows others = sampled(50, 4, curved, 2).rows;
  const std::vector<double> first = means(*GetParam().fit(data, 7), others);
  EXPECT_EQ(means(*GetParam().fit(data, 7), others), first);
  EXPECT_NE(means(*GetParam().fit(data, 8), others), first);
}

TEST_P(EveryLearner, RepeatsATargetThatNeverVaries) {
  const auto constant = [](std::span<const double>) { return 0.1; };
  const FeatureRows others = sampled(5, 3, constant, 2).rows;
  for (const std::size_t count : {1U, 2U, 30U}) {
    const auto model = GetParam().fit(sampled(count, 3, constant, 1), 0);
    EXPECT_THAT(means(*model, others), Each(DoubleNear(0.1, 1e-12)));
    EXPECT_THAT(deviations(*model, others), Each(DoubleNear(0, 1e-12)));
  }
}

TEST_P(EveryLearner, GivesTheMeanAndSpreadWhenThereAreNoFeatures) {
  Dice dice(3);
  const Data data = sampled(
      300, 0, [&](std::span<const double>) { return 10 * dice.unit(); }, 1);
  const auto model = GetParam().fit(data, 0);
  EXPECT_THAT(means(*model, data.rows), Each(DoubleNear(5, 0.5)));
  EXPECT_THAT(deviations(*model, data.rows), Each(DoubleNear(3, 0.6)));
}

TEST_P(EveryLearner, TakesNoRowsToFitOrToPredict) {
  const Data none{FeatureRows(3)};
  const Data some = sampled(2, 3, curved, 1);
  EXPECT_THAT(means(*GetParam().fit(none, 0), some.rows), ElementsAre(0, 0));
  EXPECT_TRUE(GetParam().fit(some, 0)->predict(none.rows).empty());
}

TEST_P(EveryLearner, StaysFiniteFarFromItsData) {
  const auto model = GetParam().fit({column({1, 2, 3, 4}), {1, 2, 3, 4}}, 0);
  EXPECT_THAT(means(*model, column({-1e300, 1e300})), Each(DoubleNear(0, 100)));
}

TEST(RegressionTree, SplitsWhereTheErrorFallsMost) {
  const std::vector<double> targets{1, 3, 10, 12};

  const RegressionTree tree(column({1, 2, 4, 8}), targets, {.max_depth = 1});

  ASSERT_EQ(tree.nodes().size(), 3U);
  const RegressionTree::Node& root = tree.nodes().front();
  EXPECT_EQ(root.threshold, 3);
  EXPECT_EQ(root.count, 4U);
  EXPECT_DOUBLE_EQ(tree.gain(0), 85 - 4);
  EXPECT_EQ(tree.gain(root.left), 0);
  EXPECT_THAT(means(tree, column({3, 3.1})), ElementsAre(2, 11));
  EXPECT_THAT(deviations(tree, column({3, 3.1})), ElementsAre(1, 1));
}

TEST(RegressionTree, KeepsToItsLimitsAndAccountsForAllTheError) {
  const Data data = sampled(600, 3, curved, 1);
  for (const Thresholds thresholds : {Thresholds::all, Thresholds::one_at_random}) {
    const RegressionTree tree(data.rows, data.targets,
                              {.min_split = 20, .min_leaf = 5, .thresholds = thresholds});

    const std::vector<RegressionTree::NodeId> leaves = tree.leaves(data.rows);
    double accounted = 0;
    for (RegressionTree::NodeId id = 0; id < tree.nodes().size(); ++id) {
      const RegressionTree::Node& node = tree.nodes()[id];
      EXPECT_GE(node.count, node.is_leaf() ? 5U : 20U);
      EXPECT_EQ(std::ranges::count(leaves, id), node.is_leaf() ? node.count : 0);
      accounted += node.is_leaf() ? node.variance * node.count : tree.gain(id);
    }
    EXPECT_NEAR(accounted, tree.nodes().front().variance * 600, 1e-9);
  }
}

TEST(RegressionTree, SeparatesNeighbouringDoubles) {
  const double low = std::nextafter(1.0, 2.0);
  const FeatureRows rows = column({low, std::nextafter(low, 2.0)});
  const std::vector<double> targets{5, 7};
  EXPECT_EQ(means(RegressionTree(rows, targets), rows), targets);
}

TEST(RegressionTree, LooksPastFeaturesThatCannotSplit) {
  FeatureRows rows(4);
  rows.push_back(std::vector<double>{1, 1, 0, 1});
  rows.push_back(std::vector<double>{1, 1, 1, 1});
  const std::vector<double> targets{5, 7};
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_EQ(means(RegressionTree(rows, targets, {.feature_share = 0.1}, seed), rows), targets);
  }
}

TEST(RegressionTree, RefusesNodesThatMakeNoTree) {
  using Nodes = std::vector<RegressionTree::Node>;
  EXPECT_NO_THROW(RegressionTree(Nodes{{.left = 1}, {}, {}}, 1));
  EXPECT_THROW(RegressionTree(Nodes{}, 1), InputError);
  EXPECT_THROW(RegressionTree(Nodes{{.left = 1}, {}}, 1), InputError);
  EXPECT_THROW(RegressionTree(Nodes{{.left = 1}, {.left = 1}, {}}, 1), InputError);
  EXPECT_THROW(RegressionTree(Nodes{{.feature = 1, .left = 1}, {}, {}}, 1), InputError);
}

TEST(Forest, AddsTheVarianceWithinLeavesToThatBetweenTrees) {
  const auto stump = [](double mean, double variance) {
    return RegressionTree({{.mean = mean, .variance = variance}}, 1);
  };
  const Forest forest({stump(1, 12), stump(7, 20)});
  EXPECT_THAT(means(forest, column({0})), ElementsAre(4));
  EXPECT_THAT(deviations(forest, column({0})), ElementsAre(5));
}

TEST(BoostedTrees, FindsWhereTheNoiseIs) {
  Dice dice(5);
  const auto noisy_above_half = [&](std::span<const double> x) {
    return (x[0] > 0.5 ? 10 : 1) * dice.unit();
  };
  const Data data = sampled(1000, 1, noisy_above_half, 1);

  const BoostedTrees model(data.rows, data.targets, {.tree = {.max_depth = 2, .min_leaf = 100}});

  // Half the span of the middle 68% of each uniform distribution.
  EXPECT_THAT(deviations(model, column({0.25, 0.75})),
              ElementsAre(DoubleNear(0.34, 0.1), DoubleNear(3.4, 0.6)));
}

TEST(NeuralEnsemble, KnowsItsErrorAndDoesNotLearnNoise) {
  Dice dice(5);
  const auto noisy = [&](std::span<const double> x) { return 5 * x[0] + dice.unit(); };
  const Data data = sampled(200, 3, noisy, 1);

  const NeuralEnsemble model(data.rows, data.targets, {.folds = 4});

  const double noise = std::sqrt(1.0 / 12);
  EXPECT_EQ(model.state().networks.size(), 4U);
  EXPECT_NEAR(model.held_out_error(), noise, 0.05);
  EXPECT_NEAR(error_of(model, sampled(500, 3, noisy, 2)), noise, 0.05);
}

TEST(NeuralEnsemble, IsTheSameWhenTrainedInInstalments) {
  const Data data = sampled(30, 3, curved, 1);
  const NeuralSettings settings{.folds = 3};
  NeuralTraining training(data.rows, data.targets, settings, 9);

  int instalments = 1;
  while (!training.advance(120)) {
    ++instalments;
  }

  EXPECT_GT(instalments, 3);
  EXPECT_EQ(means(training.finish(), data.rows),
            means(NeuralEnsemble(data.rows, data.targets, settings, 9), data.rows));
}

TEST(NeuralEnsemble, IsRestoredFromItsStateIfThatIsWhole) {
  const Data data = sampled(20, 3, curved, 1);
  const NeuralEnsemble model(data.rows, data.targets, {.folds = 2});
  NeuralEnsemble::State state = model.state();
  EXPECT_EQ(means(NeuralEnsemble(state), data.rows), means(model, data.rows));

  state.networks.back().weights.pop_back();
  EXPECT_THROW(NeuralEnsemble{state}, InputError);
}

}  // namespace
}  // namespace portune::analysis
