#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/learners/regressor.hpp"

namespace portune::analysis {

/// Linear trends plus a Matern 5/2 process over a weighted sum of distances. Fitting takes time
/// cubic in the number of rows, so callers keep that to hundreds.
class GaussianProcess final : public Regressor {
 public:
  enum class Metric : std::uint8_t {
    /// The target varies smoothly with the feature.
    squared,
    /// It varies roughly.
    absolute,
    /// Each of the feature's values has an effect of its own.
    mismatch,
  };
  struct Distance {
    std::size_t feature = 0;
    Metric metric = Metric::squared;
    /// Targets are all but unrelated where the weighted distances add up to 4.
    double weight = 1;
  };
  /// Adds `slope * (feature - origin)`, where the slope is known only up to its variance.
  struct Trend {
    std::size_t feature = 0;
    double origin = 0;
    double slope = 0;
    double variance = 1;
  };
  /// What is assumed before any data. The weights and variances are the centres of log-normal
  /// priors, which let a dozen rows move them only a little.
  struct Beliefs {
    std::vector<Distance> distances;
    std::vector<Trend> trends;
    double mean = 0;
    double mean_variance = 1;
    double signal_variance = 1;
    double noise_variance = 0.02;
  };

  /// With beliefs that suit the spread of the data.
  GaussianProcess(const FeatureRows& rows, std::span<const double> targets);
  /// With no data yet.
  explicit GaussianProcess(Beliefs beliefs);

  /// Replaces the data, and takes `steps` from the present weights and variances towards the most
  /// probable ones. Twenty get there; one or two keep up with data that grows row by row.
  void fit(const FeatureRows& rows, std::span<const double> targets, int steps);
  /// Adds rows whose targets are yet to come. They lower the deviations and leave the means.
  void await(const FeatureRows& rows);

  /// The deviations leave out the noise.
  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows) const override;
  /// Cheaper, where the deviations are not wanted.
  [[nodiscard]] std::vector<double> predict_means(const FeatureRows& rows) const;
  /// For each row of the data, its target less what all the other rows predict for it.
  [[nodiscard]] std::vector<double> left_out_errors() const;

 private:
  /// A weight or a variance, as a logarithm, and its ascent by the signs of its gradients.
  struct Scale {
    double belief = 0;
    double value = 0;
    double stride = 0;
    double last_gradient = 0;

    void climb(double likelihood_gradient);
  };
  /// The linear algebra, which keeps Eigen out of this header.
  class Algebra;

  Beliefs m_beliefs;
  /// The distances' weights, then the variances of the trends, the mean, the signal and the noise.
  std::vector<Scale> m_scales;

  FeatureRows m_rows{0};
  std::vector<double> m_targets;
  /// The inverse covariance of the data times their residuals.
  std::vector<double> m_influence;
  /// The inverse of that covariance's lower Cholesky factor, by columns.
  std::vector<double> m_whitening;
};

}  // namespace portune::analysis
