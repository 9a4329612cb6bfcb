// portune's side of learners_vs_scikit_learn.py:
//
//     fit_learner LEARNER < NUMBERS
//
// The numbers are the width of a row, the count of training rows and of test rows, the training
// rows, their targets, and the test rows. It prints the CPU seconds taken to fit and to predict,
// and then the predictions.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "analysis/learners/boosted_trees.hpp"
#include "analysis/learners/forest.hpp"
#include "analysis/learners/gaussian_process.hpp"
#include "analysis/learners/neural_ensemble.hpp"
#include "benchmarks/program.hpp"
#include "core/support/cpu_time.hpp"

namespace portune::benchmarks {
namespace {

using namespace analysis;

template <class Number>
Number read_number() {
  Number number{};
  if (!(std::cin >> number)) {
    throw InputError("standard input has too few numbers");
  }
  return number;
}

std::vector<double> read_numbers(std::size_t count) {
  std::vector<double> numbers(count);
  std::ranges::generate(numbers, read_number<double>);
  return numbers;
}

FeatureRows read_rows(std::size_t count, std::size_t width) {
  FeatureRows rows(width);
  while (rows.size() < count) {
    rows.push_back(read_numbers(width));
  }
  return rows;
}

std::unique_ptr<Regressor> fit(const std::string& learner, const FeatureRows& rows,
                               std::span<const double> targets) {
  if (learner == "tree") {
    return std::make_unique<RegressionTree>(rows, targets);
  }
  if (learner == "forest") {
    return std::make_unique<Forest>(rows, targets, ForestSettings::random_forest());
  }
  if (learner == "extra-trees") {
    return std::make_unique<Forest>(rows, targets, ForestSettings::extra_trees());
  }
  if (learner == "boosted") {
    return std::make_unique<BoostedTrees>(rows, targets);
  }
  if (learner == "neural") {
    return std::make_unique<NeuralEnsemble>(rows, targets);
  }
  if (learner == "gaussian-process") {
    return std::make_unique<GaussianProcess>(rows, targets);
  }
  throw InputError("there is no learner '" + learner + "'");
}

void run(const std::vector<std::string>& arguments) {
  const auto width = read_number<std::size_t>();
  const auto training_count = read_number<std::size_t>();
  const auto test_count = read_number<std::size_t>();
  const FeatureRows training = read_rows(training_count, width);
  const std::vector<double> targets = read_numbers(training_count);
  const FeatureRows test = read_rows(test_count, width);

  const double started = cpu_time().count();
  const std::unique_ptr<Regressor> model = fit(arguments.at(0), training, targets);
  const double fitted = cpu_time().count();
  const std::vector<Prediction> predictions = model->predict(test);
  fmt::print("{} {}\n", fitted - started, cpu_time().count() - fitted);
  for (const Prediction& prediction : predictions) {
    fmt::print("{}\n", prediction.mean);
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::run);
}
