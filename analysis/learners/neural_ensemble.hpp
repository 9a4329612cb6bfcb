#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "analysis/learners/regressor.hpp"

namespace portune::analysis {

struct NeuralSettings {
  /// There is a network for each, which trains on all other folds and is stopped by its own.
  std::size_t folds = 10;
  std::size_t hidden_units = 32;
  /// The most batches that one network trains on, however many rows there are.
  std::size_t max_steps = 6000;
  /// The held-out fold is scored after each round of so many batches.
  std::size_t round_steps = 50;
  /// The rate is halved whenever so many rounds bring no better score, and training ends at the
  /// last of so many halvings.
  int patience = 4;
  int halvings = 3;
  /// The penalty on squared weights, against the sum of squared errors.
  float weight_penalty = 0.05F;
};

/// Falch and Elster's model: the mean of small networks, each with one hidden layer. Its variance
/// is that between the networks plus their squared error on held-out rows.
class NeuralEnsemble final : public Regressor {
 public:
  /// Networks see a value as (value - centre) / spread, or as 0 if it never varied.
  struct Scale {
    double centre = 0;
    double spread = 0;
  };

  struct Network {
    /// The hidden units' weights for each feature in turn, their biases, the output's weights for
    /// them, and its bias.
    std::vector<float> weights;
    /// The root of the mean squared error on its fold, in the target's unit.
    double held_out_error = 0;
  };

  struct State {
    std::vector<Scale> features;
    Scale target;
    /// None if the target never varied.
    std::vector<Network> networks;
  };

  /// With `groups`, an ascending number for each row, it learns only how the rows of one group
  /// differ from each other, and a fold is made of whole groups.
  NeuralEnsemble(const FeatureRows& rows, std::span<const double> targets,
                 const NeuralSettings& settings = {}, std::uint64_t seed = 0,
                 std::span<const std::size_t> groups = {});
  /// Restores a model from its `state()`. Throws InputError if the weights do not suit the
  /// features.
  explicit NeuralEnsemble(State state);

  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows) const override;

  /// The root of the networks' mean squared error, each on the fold that it never trained on. The
  /// same rows chose when to stop, so on a few dozen it flatters.
  [[nodiscard]] double held_out_error() const;
  [[nodiscard]] const State& state() const { return m_state; }

 private:
  State m_state;
};

/// The same fit in instalments, for a caller that cannot wait for all of it at once.
class NeuralTraining {
 public:
  NeuralTraining(const FeatureRows& rows, std::span<const double> targets,
                 const NeuralSettings& settings, std::uint64_t seed,
                 std::span<const std::size_t> groups = {});
  NeuralTraining(const NeuralTraining&) = delete;
  NeuralTraining& operator=(const NeuralTraining&) = delete;
  ~NeuralTraining();

  /// Trains on about `steps` more batches, and says whether the fit is complete.
  bool advance(std::size_t steps);
  /// Completes the fit.
  [[nodiscard]] NeuralEnsemble finish();

 private:
  class Progress;
  std::unique_ptr<Progress> m_progress;
};

}  // namespace portune::analysis
