#include "analysis/shapes/scorer.hpp"

#include <Eigen/Core>
#include <algorithm>

namespace portune::analysis::shapes {
namespace {

void keep_in_range(std::span<float> features, std::span<const Interval> ranges) {
  for (std::size_t i = 0; i < features.size(); ++i) {
    features[i] = std::clamp(features[i], static_cast<float>(ranges[i].low),
                             static_cast<float>(ranges[i].high));
  }
}

Eigen::Map<const Eigen::VectorXf> as_vector(std::span<const float> values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

/// The hidden units of all the networks, as one layer over unscaled features.
struct Scorer::Weights {
  explicit Weights(const NeuralEnsemble::State& ensemble) {
    const auto width = std::ssize(ensemble.features);
    hidden.resize(0, width);
    for (const NeuralEnsemble::Network& network : ensemble.networks) {
      const Eigen::Index units = std::ssize(network.weights) / (width + 2);
      const Eigen::Map<const Eigen::MatrixXf> own(network.weights.data(), units, width + 2);
      hidden.conservativeResize(hidden.rows() + units, width);
      biases.conservativeResize(hidden.rows());
      output.conservativeResize(hidden.rows());
      hidden.bottomRows(units) = own.leftCols(width);
      biases.tail(units) = own.col(width);
      output.tail(units) = own.col(width + 1);
    }
    for (Eigen::Index feature = 0; feature < width; ++feature) {
      const auto [centre, spread] = ensemble.features[static_cast<std::size_t>(feature)];
      hidden.col(feature) *= spread > 0 ? static_cast<float>(1 / spread) : 0;
      biases -= static_cast<float>(centre) * hidden.col(feature);
    }
  }

  Eigen::MatrixXf hidden;
  Eigen::VectorXf biases;
  Eigen::VectorXf output;
  /// For each contender, what the biases and its fixed features give each unit.
  Eigen::MatrixXf settled;
};

Scorer::Scorer(const ModelState& state, std::span<const Candidate> contenders, const Target& target)
    : m_state(state) {
  auto weights = std::make_unique<Weights>(state.network);
  weights->settled.resize(weights->hidden.rows(), std::ssize(contenders));
  const std::size_t first = state.features.shape_width();
  for (const Candidate& contender : contenders) {
    const Entrant& entrant = m_entrants.emplace_back(state.features, contender, target);
    std::vector fixed(entrant.fixed_features().begin(), entrant.fixed_features().end());
    keep_in_range(fixed, std::span(state.ranges).subspan(first));
    weights->settled.col(std::ssize(m_entrants) - 1) =
        weights->biases +
        weights->hidden.middleCols(static_cast<Eigen::Index>(first), std::ssize(fixed))
            .lazyProduct(as_vector(fixed));
  }
  m_weights = std::move(weights);
}

Scorer::~Scorer() = default;

std::vector<float> Scorer::scores(std::span<const std::int64_t> shape) const {
  const FeaturePlan& plan = m_state.features;
  const std::span<const Interval> ranges = m_state.ranges;
  std::vector<float> of_shape = shape_features(shape);
  keep_in_range(of_shape, ranges);
  const std::vector<double> extents = extents_of(plan, shape);
  const std::size_t width = plan.joint_width();
  Eigen::MatrixXf joint(width, m_entrants.size());
  for (std::size_t i = 0; i < m_entrants.size(); ++i) {
    const std::span features(joint.col(static_cast<Eigen::Index>(i)).data(), width);
    m_entrants[i].write_joint_features(extents, features);
    keep_in_range(features, ranges.last(width));
  }

  const Eigen::VectorXf shared =
      m_weights->hidden.leftCols(std::ssize(of_shape)).lazyProduct(as_vector(of_shape));
  Eigen::MatrixXf units = m_weights->settled.colwise() + shared;
  units.noalias() += m_weights->hidden.rightCols(joint.rows()) * joint;
  std::vector<float> scores(m_entrants.size());
  for (Eigen::Index i = 0; i < units.cols(); ++i) {
    scores[static_cast<std::size_t>(i)] =
        (units.col(i).array().tanh() * m_weights->output.array()).sum();
  }
  return scores;
}

}  // namespace portune::analysis::shapes
