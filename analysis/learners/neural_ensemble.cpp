#include "analysis/learners/neural_ensemble.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "analysis/learners/mixture.hpp"
#include "core/error.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::RowVectorXf;
using Eigen::VectorXf;
using Scale = NeuralEnsemble::Scale;

constexpr Index batch_size = 32;
/// Where rows have groups, a batch is made of runs of so many from one group.
constexpr Index run_length = 8;
constexpr float first_rate = 0.02F;
/// Rows that are predicted together: few enough for their activations to stay in the cache.
constexpr Index block_size = 256;

/// Of every `stride`-th of the values from `first` on.
Scale scale_of(std::span<const double> values, std::size_t first, std::size_t stride) {
  Mixture all;
  for (std::size_t index = first; index < values.size(); index += stride) {
    all.add(values[index], 0);
  }
  return {.centre = all.prediction().mean, .spread = all.prediction().deviation};
}

float scaled(double value, Scale scale) {
  // Far outside the data every unit is saturated anyway, and a float must not overflow.
  constexpr double limit = 1e6;
  const double distance = scale.spread > 0 ? (value - scale.centre) / scale.spread : 0;
  return static_cast<float>(std::clamp(distance, -limit, limit));
}

/// A column for each row. Each ends in a 1, whose weights are the biases.
MatrixXf inputs_of(const FeatureRows& rows, std::span<const Scale> scales) {
  MatrixXf inputs = MatrixXf::Ones(std::ssize(scales) + 1, static_cast<Index>(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(rows[row], scales, inputs.col(static_cast<Index>(row)).data(), scaled);
  }
  return inputs;
}

/// The parts of a network's weights, or of their gradient.
template <class Float>
struct Layers {
  template <class Plain>
  using View = Eigen::Map<std::conditional_t<std::is_const_v<Float>, const Plain, Plain>>;

  Layers(Float* weights, Index size, Index inputs)
      : hidden(weights, (size - 1) / (inputs + 1), inputs),
        output(weights + hidden.size(), hidden.rows()),
        bias(weights[size - 1]) {}

  View<MatrixXf> hidden;
  View<VectorXf> output;
  Float& bias;
};

/// Leaves the hidden units' values in `activations`.
RowVectorXf forward(const Layers<const float>& layers, const Eigen::Ref<const MatrixXf>& inputs,
                    MatrixXf& activations) {
  activations.noalias() = layers.hidden * inputs;
  activations = activations.array().tanh();
  return layers.output.transpose().lazyProduct(activations).array() + layers.bias;
}

struct Examples {
  MatrixXf inputs;
  RowVectorXf targets;
  /// Empty, or one for each. The rows of a group are adjacent.
  std::vector<std::size_t> groups;

  [[nodiscard]] Examples subset(std::span<const Index> chosen) const {
    Examples some{inputs(Eigen::all, chosen), targets(chosen)};
    for (std::size_t i = 0; i < chosen.size() && !groups.empty(); ++i) {
      some.groups.push_back(groups[static_cast<std::size_t>(chosen[i])]);
    }
    return some;
  }

  /// Takes from each error the mean of its group's.
  void centre(RowVectorXf& errors) const {
    for (auto first = groups.begin(); first != groups.end();) {
      const auto end =
          std::find_if(first, groups.end(), [&](std::size_t group) { return group != *first; });
      auto run = errors.segment(first - groups.begin(), end - first);
      run.array() -= run.mean();
      first = end;
    }
  }
};

/// Kingma and Ba's optimiser, with their constants.
class Adam {
 public:
  explicit Adam(Index size) : m_mean(VectorXf::Zero(size)), m_square(VectorXf::Zero(size)) {}

  void step(VectorXf& weights, const VectorXf& gradient, float rate) {
    constexpr float mean_rate = 0.1F;
    constexpr float square_rate = 0.001F;
    // Added to every entry, these keep decaying ones from becoming denormal, which is slow.
    constexpr float floor = 1e-16F;
    m_mean_weight += mean_rate * (1 - m_mean_weight);
    m_square_weight += square_rate * (1 - m_square_weight);
    m_mean += mean_rate * (gradient.array() + floor - m_mean);
    m_square += square_rate * (gradient.array().square() + 1e-12F - m_square);
    weights.array() -= rate * std::sqrt(m_square_weight) / m_mean_weight * m_mean / m_square.sqrt();
  }

 private:
  Eigen::ArrayXf m_mean;
  Eigen::ArrayXf m_square;
  /// How much of each running average is data, and not the zeros that it began with.
  float m_mean_weight = 0;
  float m_square_weight = 0;
};

/// One network in training.
class Trainee {
 public:
  Trainee(Examples training, Examples held_out, const NeuralSettings& settings, std::uint64_t seed)
      : m_training(std::move(training)),
        m_held_out(std::move(held_out)),
        m_dice(seed),
        m_settings(settings),
        m_steps_left(settings.max_steps),
        m_weights(static_cast<Index>(settings.hidden_units) * (inputs() + 1) + 1),
        m_gradient(m_weights.size()),
        m_adam(m_weights.size()) {
    const double reach = 1 / std::sqrt(static_cast<double>(inputs()));
    std::ranges::generate(m_weights,
                          [&] { return static_cast<float>(reach * (2 * m_dice.unit() - 1)); });
    m_best_weights = m_weights;
  }

  /// Says whether another round is worth while.
  bool train_round() {
    for (std::size_t step = 0; step < m_settings.round_steps && m_steps_left > 0;
         ++step, --m_steps_left) {
      draw_batch();
      find_gradient();
      m_adam.step(m_weights, m_gradient, std::ldexp(first_rate, -m_halvings));
    }
    const float error = errors_on(m_held_out).squaredNorm();
    if (error < m_best_error) {
      m_best_error = error;
      m_best_weights = m_weights;
      m_stale_rounds = 0;
    } else if (++m_stale_rounds == m_settings.patience) {
      m_stale_rounds = 0;
      ++m_halvings;
    }
    return m_steps_left > 0 && m_halvings < m_settings.halvings;
  }

  /// The network as it was at its best score.
  [[nodiscard]] NeuralEnsemble::Network best(Scale target) const {
    const double mean_square = m_best_error / static_cast<double>(m_held_out.targets.size());
    return {.weights = {m_best_weights.begin(), m_best_weights.end()},
            .held_out_error = target.spread * std::sqrt(mean_square)};
  }

 private:
  [[nodiscard]] Index inputs() const { return m_training.inputs.rows(); }
  [[nodiscard]] Layers<const float> layers() const {
    return {m_weights.data(), m_weights.size(), inputs()};
  }
  [[nodiscard]] RowVectorXf errors_on(const Examples& examples) {
    RowVectorXf errors = forward(layers(), examples.inputs, m_activations) - examples.targets;
    examples.centre(errors);
    return errors;
  }

  /// Goes through the rows in an order that is shuffled for each pass.
  Index next_row() {
    if (m_unseen.empty()) {
      m_unseen.resize(static_cast<std::size_t>(m_training.targets.size()));
      std::iota(m_unseen.begin(), m_unseen.end(), 0);
      m_dice.shuffle(m_unseen);
    }
    const Index row = m_unseen.back();
    m_unseen.pop_back();
    return row;
  }

  Index any_row_of(std::size_t group) {
    const auto rows = std::ranges::equal_range(m_training.groups, group);
    return rows.begin() - m_training.groups.begin() + static_cast<Index>(m_dice.below(rows.size()));
  }

  void draw_batch() {
    const Index size = std::min(batch_size, m_training.targets.size());
    m_batch.inputs.resize(inputs(), size);
    m_batch.targets.resize(size);
    m_batch.groups.clear();
    const bool has_groups = !m_training.groups.empty();
    for (Index column = 0; column < size; ++column) {
      const Index row =
          has_groups && column % run_length > 0 ? any_row_of(m_batch.groups.back()) : next_row();
      m_batch.inputs.col(column) = m_training.inputs.col(row);
      m_batch.targets[column] = m_training.targets[row];
      if (has_groups) {
        m_batch.groups.push_back(m_training.groups[static_cast<std::size_t>(row)]);
      }
    }
  }

  void find_gradient() {
    const RowVectorXf errors = errors_on(m_batch) / static_cast<float>(m_batch.targets.size());
    Layers<float> gradient(m_gradient.data(), m_gradient.size(), inputs());
    gradient.bias = errors.sum();
    gradient.output.noalias() = m_activations * errors.transpose();
    m_activations =
        (1 - m_activations.array().square()) * layers().output.lazyProduct(errors).array();
    gradient.hidden.noalias() = m_activations * m_batch.inputs.transpose();
    m_gradient +=
        m_settings.weight_penalty / static_cast<float>(m_training.targets.size()) * m_weights;
  }

  Examples m_training;
  Examples m_held_out;
  Dice m_dice;
  NeuralSettings m_settings;
  std::size_t m_steps_left;
  VectorXf m_weights;
  VectorXf m_gradient;
  Adam m_adam;

  std::vector<Index> m_unseen;
  Examples m_batch;
  MatrixXf m_activations;

  VectorXf m_best_weights;
  float m_best_error = std::numeric_limits<float>::infinity();
  int m_stale_rounds = 0;
  int m_halvings = 0;
};

}  // namespace

class NeuralTraining::Progress {
 public:
  Progress(const FeatureRows& rows, std::span<const double> targets, const NeuralSettings& settings,
           std::uint64_t seed, std::span<const std::size_t> groups)
      : m_settings(settings), m_dice(seed), m_order(rows.size()) {
    for (std::size_t feature = 0; feature < rows.width(); ++feature) {
      m_state.features.push_back(scale_of(rows.values(), feature, rows.width()));
    }
    m_state.target = scale_of(targets, 0, 1);
    if (m_state.target.spread > 0) {
      m_folds = std::clamp<std::size_t>(settings.folds, 2, rows.size());
    }
    m_examples = {inputs_of(rows, m_state.features),
                  RowVectorXf(std::ssize(targets)),
                  {groups.begin(), groups.end()}};
    std::ranges::transform(targets, m_examples.targets.begin(),
                           [&](double target) { return scaled(target, m_state.target); });
    std::iota(m_order.begin(), m_order.end(), 0);
    if (groups.empty()) {
      m_dice.shuffle(m_order);
    }
    deal_to_folds(groups);
  }

  [[nodiscard]] bool complete() const { return m_state.networks.size() == m_folds; }
  [[nodiscard]] const NeuralEnsemble::State& state() const { return m_state; }
  [[nodiscard]] std::size_t round_steps() const { return m_settings.round_steps; }

  void train_round() {
    if (!m_trainee) {
      begin_network();
    }
    if (!m_trainee->train_round()) {
      m_state.networks.push_back(m_trainee->best(m_state.target));
      m_trainee.reset();
    }
  }

 private:
  /// In turn: the groups, or if there are too few of those, the rows.
  void deal_to_folds(std::span<const std::size_t> groups) {
    for (std::size_t place = 0; place < groups.size(); ++place) {
      m_turns.push_back(place == 0 ? 0
                                   : m_turns.back() + (groups[place] != groups[place - 1] ? 1 : 0));
    }
    if (m_turns.empty() || m_turns.back() + 1 < m_folds) {
      m_turns.resize(m_order.size());
      std::iota(m_turns.begin(), m_turns.end(), 0);
    }
  }

  void begin_network() {
    std::vector<Index> training;
    std::vector<Index> held_out;
    for (std::size_t place = 0; place < m_order.size(); ++place) {
      (m_turns[place] % m_folds == m_state.networks.size() ? held_out : training)
          .push_back(m_order[place]);
    }
    m_trainee.emplace(m_examples.subset(training), m_examples.subset(held_out), m_settings,
                      m_dice.bits());
  }

  NeuralSettings m_settings;
  Dice m_dice;
  /// The rows, as they are dealt to the folds.
  std::vector<Index> m_order;
  /// For each of those, which turn of the dealing it is in.
  std::vector<std::size_t> m_turns;
  std::size_t m_folds = 0;
  Examples m_examples;
  std::optional<Trainee> m_trainee;
  NeuralEnsemble::State m_state;
};

NeuralTraining::NeuralTraining(const FeatureRows& rows, std::span<const double> targets,
                               const NeuralSettings& settings, std::uint64_t seed,
                               std::span<const std::size_t> groups)
    : m_progress(std::make_unique<Progress>(rows, targets, settings, seed, groups)) {}

NeuralTraining::~NeuralTraining() = default;

bool NeuralTraining::advance(std::size_t steps) {
  for (std::size_t taken = 0; taken < steps && !m_progress->complete();
       taken += m_progress->round_steps()) {
    m_progress->train_round();
  }
  return m_progress->complete();
}

NeuralEnsemble NeuralTraining::finish() {
  advance(std::numeric_limits<std::size_t>::max());
  return NeuralEnsemble(m_progress->state());
}

NeuralEnsemble::NeuralEnsemble(const FeatureRows& rows, std::span<const double> targets,
                               const NeuralSettings& settings, std::uint64_t seed,
                               std::span<const std::size_t> groups)
    : NeuralEnsemble(NeuralTraining(rows, targets, settings, seed, groups).finish()) {}

NeuralEnsemble::NeuralEnsemble(State state) : m_state(std::move(state)) {
  const std::size_t weights_per_unit = m_state.features.size() + 2;
  for (const Network& network : m_state.networks) {
    if (network.weights.size() % weights_per_unit != 1) {
      throw InputError("the weights of a neural network do not suit its features");
    }
  }
}

std::vector<Prediction> NeuralEnsemble::predict(const FeatureRows& rows) const {
  if (m_state.networks.empty()) {
    return std::vector<Prediction>(rows.size(), {.mean = m_state.target.centre});
  }
  const MatrixXf inputs = inputs_of(rows, m_state.features);
  std::vector<Mixture> mixtures(rows.size());
  MatrixXf activations;
  for (const auto& [weights, error] : m_state.networks) {
    const Layers<const float> layers(weights.data(), std::ssize(weights), inputs.rows());
    auto mixture = mixtures.begin();
    for (Index first = 0; first < inputs.cols(); first += block_size) {
      const auto block = inputs.middleCols(first, std::min(block_size, inputs.cols() - first));
      for (const float output : forward(layers, block, activations)) {
        (mixture++)->add(m_state.target.centre + m_state.target.spread * output, error * error);
      }
    }
  }
  std::vector<Prediction> predictions(rows.size());
  std::ranges::transform(mixtures, predictions.begin(), &Mixture::prediction);
  return predictions;
}

double NeuralEnsemble::held_out_error() const {
  Mixture errors;
  for (const Network& network : m_state.networks) {
    errors.add(0, network.held_out_error * network.held_out_error);
  }
  return errors.prediction().deviation;
}

}  // namespace portune::analysis
