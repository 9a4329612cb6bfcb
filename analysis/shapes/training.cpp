#include "analysis/shapes/training.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/shapes/distance.hpp"
#include "analysis/shapes/state.hpp"
#include "core/error.hpp"

namespace portune::analysis::shapes {
namespace {

/// In doublings of a size.
constexpr double least_reach = 1;

NeuralSettings network_for(std::size_t rows) {
  // A round sees each row some eight times, or fewer where there are very many.
  const std::size_t round_steps = std::clamp<std::size_t>(rows / 4, 25, 1000);
  // A handful of rows could not outweigh the full penalty, however clear they are.
  const float penalty = std::min(static_cast<float>(rows) / 2000, 1.0F);
  return {.folds = 4,
          .hidden_units = 24,
          .max_steps = 80 * round_steps,
          .round_steps = round_steps,
          .patience = 3,
          .halvings = 7,
          .weight_penalty = penalty};
}

/// Twice the usual gap between a shape and its nearest neighbour.
double reach_of(std::span<const Shape> shapes) {
  if (shapes.size() < 3) {
    return least_reach;
  }
  const ShapeCloud cloud(shapes);
  std::vector<double> gaps(shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    gaps[i] = cloud.nearest(shapes[i], i).distance;
  }
  return std::max(least_reach, 2 * median(gaps));
}

struct ShapeExamples {
  FeatureRows rows;
  std::vector<double> merits;
  /// The number of each row's case. A pick only compares the rows of one.
  std::vector<std::size_t> cases;
};

void add_examples(const DataSet& data, std::size_t target, std::span<const Candidate> candidates,
                  const FeaturePlan& plan, ShapeExamples& examples) {
  std::vector<Entrant> entrants;
  for (const Candidate& candidate : candidates) {
    entrants.emplace_back(plan, candidate, data.targets[target]);
  }
  std::vector<float> joint(plan.joint_width());
  for (const ShapeCase& one : data.cases) {
    if (one.target != target) {
      continue;
    }
    const std::size_t number = examples.merits.size();
    const std::vector<float> of_shape = shape_features(one.shape);
    const std::vector<double> extents = extents_of(plan, one.shape);
    for (const Attempt& attempt : one.attempts) {
      if (attempt.status != Status::ok || data.barred[attempt.configuration]) {
        continue;
      }
      const Entrant& entrant = entrants[attempt.configuration];
      entrant.write_joint_features(extents, joint);
      std::vector<double> row(of_shape.begin(), of_shape.end());
      row.insert(row.end(), entrant.fixed_features().begin(), entrant.fixed_features().end());
      row.insert(row.end(), joint.begin(), joint.end());
      examples.rows.push_back(row);
      examples.cases.push_back(number);
      examples.merits.push_back(one.merit(attempt));
    }
  }
}

std::vector<Interval> ranges_of(const FeatureRows& rows) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<Interval> ranges(rows.width(), {infinity, -infinity});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      ranges[i] = {std::min(ranges[i].low, rows[row][i]), std::max(ranges[i].high, rows[row][i])};
    }
  }
  return ranges;
}

}  // namespace

Model train(const DataSet& data, const GridFormula& grid) {
  ModelState state{.problem = data.problem.name,
                   .identity = data.problem.identity,
                   .parameters = data.problem.parameters,
                   .size_names = data.size_names,
                   .space = data.space,
                   .compiler_options = data.compiler_options,
                   .shapes = distinct_shapes(data.cases),
                   .features = plan_features(data, grid)};
  state.reach = reach_of(state.shapes);
  ShapeExamples examples{FeatureRows(state.features.width())};
  for (std::size_t target = 0; target < data.targets.size(); ++target) {
    const std::vector<Candidate> candidates = candidates_on(data, target);
    Portfolio portfolio = choose_portfolio(data, target, candidates);
    if (!portfolio.contenders.empty()) {
      state.targets.push_back(data.targets[target]);
      state.portfolios.push_back(std::move(portfolio));
      add_examples(data, target, candidates, state.features, examples);
    }
  }
  if (state.targets.empty()) {
    throw InputError(data.problem.name +
                     " has no configuration that is safe to pick: each has failed, or is ruled "
                     "out, at some size");
  }
  state.ranges = ranges_of(examples.rows);
  state.network = NeuralEnsemble(examples.rows, examples.merits, network_for(examples.rows.size()),
                                 0, examples.cases)
                      .state();
  return Model(std::move(state));
}

}  // namespace portune::analysis::shapes
