#include "analysis/learners/gaussian_process.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "core/support/dice.hpp"

namespace portune::analysis {
namespace {

using Beliefs = GaussianProcess::Beliefs;
using Metric = GaussianProcess::Metric;

FeatureRows line_of(const std::vector<double>& values) {
  FeatureRows rows(1);
  for (const double& value : values) {
    rows.push_back({&value, 1});
  }
  return rows;
}

FeatureRows random_rows(std::size_t count, std::uint64_t seed) {
  Dice dice(seed);
  FeatureRows rows(4);
  while (rows.size() < count) {
    rows.push_back(std::array{dice.unit(), dice.unit(), dice.unit(), 1000 * dice.unit()});
  }
  return rows;
}

/// Only the first feature matters.
std::vector<double> wave(const FeatureRows& rows, double height = 1) {
  std::vector<double> targets;
  targets.reserve(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    targets.push_back(height * (5 + std::sin(9 * rows[row][0])));
  }
  return targets;
}

TEST(GaussianProcess, MatchesThePosteriorWorkedOutByHand) {
  GaussianProcess process(Beliefs{.distances = {{.weight = 0.2}},
                                  .mean = 1,
                                  .mean_variance = 1e-12,
                                  .signal_variance = 2,
                                  .noise_variance = 0.5});
  process.fit(line_of({0}), std::array{6.0}, 0);
  const double covariance = 2 * (1 + 1 + 1.0 / 3) * std::exp(-1);
  const Prediction prediction = process.predict(line_of({1})).front();
  EXPECT_NEAR(prediction.mean, 1 + covariance / 2.5 * 5, 1e-3);
  EXPECT_NEAR(prediction.deviation, std::sqrt(2 - covariance * covariance / 2.5), 1e-3);
}

TEST(GaussianProcess, LearnsWhichFeatureMattersAtAnyScale) {
  const FeatureRows rows = random_rows(60, 1);
  const FeatureRows unseen = random_rows(50, 2);
  for (const double height : {1e-9, 1.0, 1e12}) {
    const std::vector<double> means =
        GaussianProcess(rows, wave(rows, height)).predict_means(unseen);
    EXPECT_THAT(means,
                ::testing::Pointwise(::testing::DoubleNear(0.2 * height), wave(unseen, height)));
  }
}

TEST(GaussianProcess, WithoutDataGivesItsBeliefs) {
  const GaussianProcess process(Beliefs{
      .distances = {{}}, .trends = {{.origin = 1, .slope = 3, .variance = 0.5}}, .mean = 2});
  const Prediction prediction = process.predict(line_of({3})).front();
  EXPECT_NEAR(prediction.mean, 8, 1e-6);
  EXPECT_NEAR(prediction.deviation, 2, 1e-6);
}

TEST(GaussianProcess, DataOverturnsATrend) {
  GaussianProcess process(Beliefs{.trends = {{.slope = 1}}});
  process.fit(line_of({-2, -1, 0, 1, 2}), std::array{2.0, 1.0, 0.0, -1.0, -2.0}, 5);
  EXPECT_NEAR(process.predict_means(line_of({10})).front(), -10, 0.2);
}

TEST(GaussianProcess, AMismatchIsTheSameAtAnyDistance) {
  GaussianProcess process(Beliefs{.distances = {{.metric = Metric::mismatch}}});
  process.fit(line_of({0}), std::array{1.0}, 0);
  const std::vector<double> means = process.predict_means(line_of({0, 0.001, 50}));
  EXPECT_GT(means[0], means[1]);
  EXPECT_NEAR(means[1], means[2], 1e-6);
}

TEST(GaussianProcess, AnAwaitedRowLowersOnlyTheDeviation) {
  GaussianProcess process(Beliefs{.distances = {{}}});
  process.fit(line_of({0, 1}), std::array{1.0, -1.0}, 0);
  const Prediction before = process.predict(line_of({3.1})).front();
  process.await(line_of({3}));
  const Prediction after = process.predict(line_of({3.1})).front();
  EXPECT_NEAR(after.mean, before.mean, 1e-4);
  EXPECT_LT(after.deviation, before.deviation / 4);
}

TEST(GaussianProcess, ALeftOutErrorIsThatOfAFitWithoutTheRow) {
  GaussianProcess process(Beliefs{.distances = {{}}});
  process.fit(line_of({0, 1}), std::array{1.0, -1.0}, 0);
  const double predicted = process.predict_means(line_of({0.4})).front();
  process.fit(line_of({0, 1, 0.4}), std::array{1.0, -1.0, 3.0}, 0);
  EXPECT_NEAR(process.left_out_errors().back(), 3 - predicted, 1e-4);
}

TEST(GaussianProcess, CopesWithRepeatsAndConstants) {
  EXPECT_NEAR(GaussianProcess(line_of({1}), std::array{7.0}).predict_means(line_of({5}))[0], 7,
              1e-6);
  const GaussianProcess repeats(line_of({1, 1, 1, 1}), std::array{1.0, 3.0, 1.0, 3.0});
  EXPECT_NEAR(repeats.predict_means(line_of({1})).front(), 2, 1e-3);
}

}  // namespace
}  // namespace portune::analysis
