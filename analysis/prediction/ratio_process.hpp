// A Gaussian process for several targets at once, whose rows come in groups that err together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/learners/feature_rows.hpp"
#include "analysis/learners/regressor.hpp"

namespace portune::analysis {

/// One term of the covariance, over the next `inputs.size()` features.
struct CovarianceTerm {
  enum class Shape : std::uint8_t {
    /// Extrapolates.
    linear,
    /// exp(-distance): lets near rows correct the trend.
    local,
  };

  Shape shape = Shape::linear;
  /// Before any data, in units of the noise's.
  double variance = 1;
  /// What each feature was made from. The features of one input gain and lose relevance together.
  std::vector<std::size_t> inputs;
};

/// The targets share the terms' variances and the inputs' relevances, which are the most probable
/// ones. Each has its own scale, and its own outliers, which count less.
class RatioProcess {
 public:
  /// `targets` has a column for each target, with NaN where a row lacks it. Fitting takes time
  /// cubic in the number of rows.
  RatioProcess(std::span<const CovarianceTerm> terms, const FeatureRows& rows,
               std::span<const std::size_t> groups, const FeatureRows& targets);

  /// For a row of a new group; nothing for a target that no row has. Deviations are comparable
  /// with each other and with those of `left_out`, and have no unit.
  [[nodiscard]] std::vector<std::optional<Prediction>> predict(std::span<const double> row) const;
  /// What the other groups predict for one of the rows; nothing if it or they lack the target.
  [[nodiscard]] const std::optional<Prediction>& left_out(std::size_t row,
                                                          std::size_t target) const;
  /// To each of the rows, in the features of the first local term.
  [[nodiscard]] std::vector<double> distances(std::span<const double> row) const;

 private:
  /// Keeps Eigen out of this header.
  struct Fit;
  std::shared_ptr<const Fit> m_fit;
};

}  // namespace portune::analysis
