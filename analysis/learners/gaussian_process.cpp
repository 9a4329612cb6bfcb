#include "analysis/learners/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>

namespace portune::analysis {
namespace {

using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;
using Metric = GaussianProcess::Metric;

/// The deviation of each log-normal prior: a factor of two either way is no surprise.
constexpr double belief_spread = 0.7;
constexpr int steps_to_converge = 20;

Index index_of(std::size_t count) { return static_cast<Index>(count); }

/// Covariances are most of the work, and single precision halves it.
ArrayXXf columns_of(const FeatureRows& rows) {
  using RowMajor = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const RowMajor>(rows.values().data(), index_of(rows.size()),
                                    index_of(rows.width()))
      .cast<float>();
}

/// Hands `use` the distances that `metric` makes of `differences`, as an expression.
template <class Differences, class Use>
void measure(Metric metric, const Differences& differences, Use use) {
  switch (metric) {
    case Metric::squared:
      return use(differences.square());
    case Metric::absolute:
      return use(differences.abs());
    case Metric::mismatch:
      // Unlike a comparison, this is vectorised.
      return use((differences.abs() * 1e20F).min(1.0F));
  }
}

GaussianProcess::Beliefs beliefs_to_suit(const FeatureRows& rows, std::span<const double> targets) {
  GaussianProcess::Beliefs beliefs;
  if (targets.empty()) {
    return beliefs;
  }
  const Eigen::Map<const Eigen::ArrayXd> values(targets.data(), index_of(targets.size()));
  beliefs.mean = values.mean();
  const double spread = (values - beliefs.mean).square().mean();
  const double variance = spread > 0 ? spread : 1;
  beliefs.mean_variance *= variance;
  beliefs.signal_variance *= variance;
  beliefs.noise_variance *= variance;

  const ArrayXXf columns = columns_of(rows);
  for (std::size_t feature = 0; feature < rows.width(); ++feature) {
    const auto column = columns.col(index_of(feature));
    if (const double range = column.maxCoeff() - column.minCoeff(); range > 0) {
      const double weight = 2.5 / static_cast<double>(rows.width());
      beliefs.distances.push_back({feature, Metric::squared, weight / (range * range)});
    }
  }
  return beliefs;
}

}  // namespace

class GaussianProcess::Algebra {
 public:
  explicit Algebra(const GaussianProcess& process)
      : m_process(process),
        m_beliefs(process.m_beliefs),
        m_data(columns_of(process.m_rows)),
        m_data_bases(bases(m_data)),
        m_scales(index_of(process.m_scales.size())) {
    std::ranges::transform(process.m_scales, m_scales.begin(),
                           [](const Scale& scale) { return std::exp(scale.value); });
  }

  /// The data's covariance, solved.
  struct Solution {
    VectorXd influence;
    MatrixXd whitening;
  };

  [[nodiscard]] Solution solve() const {
    const Index count = m_data.rows();
    MatrixXd covariance = signal() * correlations(reaches(m_data)).cast<double>().matrix() +
                          m_data_bases * trend_variances().asDiagonal() * m_data_bases.transpose();
    // The correlations are rounded, and must not make the matrix indefinite.
    covariance.diagonal().array() += noise() + 1e-4 * signal();
    MatrixXd whitening = MatrixXd::Identity(count, count);
    Eigen::LLT<MatrixXd>(covariance).matrixL().solveInPlace(whitening);
    const VectorXd residuals =
        Eigen::Map<const VectorXd>(m_process.m_targets.data(), count) - m_data_bases * slopes();
    return {whitening.transpose() * (whitening * residuals), std::move(whitening)};
  }

  /// Of the log-likelihood, by the logarithm of each scale.
  [[nodiscard]] VectorXd gradient() const {
    const auto [influence, whitening] = solve();
    const MatrixXd by_covariance =
        0.5 * (influence * influence.transpose() -
               whitening.transpose().triangularView<Eigen::Upper>() * whitening);
    const ArrayXXf reach = reaches(m_data);
    const ArrayXXf by_correlation = (signal() * by_covariance).cast<float>();
    const ArrayXXf by_distance = by_correlation * (-5.0F / 6) * (1 + reach) * (-reach).exp();

    VectorXd by_scale = VectorXd::Zero(m_scales.size());
    for_each_distance(m_data, [&](Index distance, Index row, const auto& distances) {
      by_scale[distance] += (by_distance.col(row) * distances).sum();
    });
    by_scale.segment(index_of(m_beliefs.distances.size()), m_data_bases.cols()) =
        (by_covariance * m_data_bases).cwiseProduct(m_data_bases).colwise().sum();
    by_scale.tail<2>() << (by_correlation * correlations(reach)).sum() / signal(),
        by_covariance.trace();
    return by_scale.cwiseProduct(m_scales);
  }

  [[nodiscard]] std::vector<Prediction> predict(const FeatureRows& rows,
                                                bool with_deviations) const {
    const Index count = m_data.rows();
    const ArrayXXf columns = columns_of(rows);
    const MatrixXd own_bases = bases(columns);
    // In units of the signal, to stay within single precision whatever the targets' scale.
    const VectorXd variances = trend_variances() / signal();
    MatrixXf covariances = correlations(reaches(columns));
    covariances.noalias() += MatrixXf((own_bases * variances.asDiagonal()).cast<float>()) *
                             MatrixXf(m_data_bases.transpose().cast<float>());
    const VectorXd means =
        own_bases * slopes() +
        signal() * (MatrixXd(covariances.cast<double>()) *
                    Eigen::Map<const VectorXd>(m_process.m_influence.data(), count));

    VectorXd deviations = VectorXd::Zero(means.size());
    if (with_deviations) {
      VectorXd left = own_bases.cwiseAbs2() * variances;
      // Eigen's triangular product takes the first element even of an empty matrix.
      if (count > 0) {
        const Eigen::Map<const MatrixXd> whitening(m_process.m_whitening.data(), count, count);
        const MatrixXf upper = (std::sqrt(signal()) * whitening.transpose()).cast<float>();
        const MatrixXf explained = covariances * upper.triangularView<Eigen::Upper>();
        left -= explained.rowwise().squaredNorm().cast<double>();
      }
      deviations = (signal() * (1 + left.array()).max(1e-6)).sqrt();
    }
    std::vector<Prediction> predictions(rows.size());
    std::ranges::transform(means, deviations, predictions.begin(),
                           [](double mean, double deviation) {
                             return Prediction{mean, deviation};
                           });
    return predictions;
  }

 private:
  [[nodiscard]] double signal() const { return m_scales[m_scales.size() - 2]; }
  [[nodiscard]] double noise() const { return m_scales[m_scales.size() - 1]; }
  /// The mean counts as the last trend, here and in `slopes` and `bases`.
  [[nodiscard]] VectorXd trend_variances() const {
    return m_scales.segment(index_of(m_beliefs.distances.size()), m_data_bases.cols());
  }

  [[nodiscard]] VectorXd slopes() const {
    VectorXd slopes = VectorXd::Constant(m_data_bases.cols(), m_beliefs.mean);
    std::ranges::transform(m_beliefs.trends, slopes.begin(), &Trend::slope);
    return slopes;
  }

  [[nodiscard]] MatrixXd bases(const ArrayXXf& columns) const {
    MatrixXd bases = MatrixXd::Ones(columns.rows(), index_of(m_beliefs.trends.size()) + 1);
    for (Index i = 0; i + 1 < bases.cols() && columns.rows() > 0; ++i) {
      const Trend& trend = m_beliefs.trends[static_cast<std::size_t>(i)];
      bases.col(i) = columns.col(index_of(trend.feature)).cast<double>() - trend.origin;
    }
    return bases;
  }

  /// Visits each kind of distance from each row of the data to all of `columns`.
  template <class Visit>
  void for_each_distance(const ArrayXXf& columns, Visit visit) const {
    for (Index row = 0; row < m_data.rows(); ++row) {
      for (std::size_t i = 0; i < m_beliefs.distances.size(); ++i) {
        const Index feature = index_of(m_beliefs.distances[i].feature);
        measure(m_beliefs.distances[i].metric, columns.col(feature) - m_data(row, feature),
                [&](const auto& distances) { visit(index_of(i), row, distances); });
      }
    }
  }

  /// Matern's argument, with a column for each row of the data.
  [[nodiscard]] ArrayXXf reaches(const ArrayXXf& columns) const {
    ArrayXXf sums = ArrayXXf::Zero(columns.rows(), m_data.rows());
    for_each_distance(columns, [&](Index distance, Index row, const auto& distances) {
      sums.col(row) += static_cast<float>(m_scales[distance]) * distances;
    });
    // Beyond the limit lie denormal numbers, which are slow.
    return (5 * sums).sqrt().min(30.0F);
  }

  [[nodiscard]] static ArrayXXf correlations(const ArrayXXf& reach) {
    return (1 + reach + reach.square() * (1.0F / 3)) * (-reach).exp();
  }

  const GaussianProcess& m_process;
  const Beliefs& m_beliefs;
  ArrayXXf m_data;
  MatrixXd m_data_bases;
  VectorXd m_scales;
};

// The stride never shrinks to nothing, since the next call may bring other data.
void GaussianProcess::Scale::climb(double likelihood_gradient) {
  const double gradient = likelihood_gradient - (value - belief) / (belief_spread * belief_spread);
  if (last_gradient != 0) {
    stride = std::clamp(stride * (gradient * last_gradient > 0 ? 1.3 : 0.5), 0.05, 0.6);
  }
  value += std::copysign(stride, gradient);
  last_gradient = gradient;
}

GaussianProcess::GaussianProcess(const FeatureRows& rows, std::span<const double> targets)
    : GaussianProcess(beliefs_to_suit(rows, targets)) {
  fit(rows, targets, steps_to_converge);
}

GaussianProcess::GaussianProcess(Beliefs beliefs) : m_beliefs(std::move(beliefs)) {
  const auto add = [this](double scale) {
    m_scales.push_back({.belief = std::log(scale), .value = std::log(scale), .stride = 0.2});
  };
  for (const Distance& distance : m_beliefs.distances) {
    add(distance.weight);
  }
  for (const Trend& trend : m_beliefs.trends) {
    add(trend.variance);
  }
  add(m_beliefs.mean_variance);
  add(m_beliefs.signal_variance);
  add(m_beliefs.noise_variance);
}

void GaussianProcess::fit(const FeatureRows& rows, std::span<const double> targets, int steps) {
  m_rows = rows;
  m_targets.assign(targets.begin(), targets.end());
  for (int step = 0; step < steps && rows.size() > 1; ++step) {
    const VectorXd gradient = Algebra(*this).gradient();
    for (std::size_t i = 0; i < m_scales.size(); ++i) {
      m_scales[i].climb(gradient[index_of(i)]);
    }
  }
  const auto [influence, whitening] = Algebra(*this).solve();
  m_influence.assign(influence.begin(), influence.end());
  m_whitening.assign(whitening.reshaped().begin(), whitening.reshaped().end());
}

void GaussianProcess::await(const FeatureRows& rows) {
  if (rows.size() == 0) {
    return;
  }
  FeatureRows all = m_rows.size() > 0 ? m_rows : FeatureRows(rows.width());
  std::vector<double> targets = m_targets;
  const std::vector<double> means = predict_means(rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    all.push_back(rows[row]);
    targets.push_back(means[row]);
  }
  fit(all, targets, 0);
}

std::vector<Prediction> GaussianProcess::predict(const FeatureRows& rows) const {
  return Algebra(*this).predict(rows, true);
}

std::vector<double> GaussianProcess::predict_means(const FeatureRows& rows) const {
  std::vector<double> means(rows.size());
  std::ranges::transform(Algebra(*this).predict(rows, false), means.begin(), &Prediction::mean);
  return means;
}

std::vector<double> GaussianProcess::left_out_errors() const {
  const Index count = index_of(m_targets.size());
  const Eigen::Map<const MatrixXd> whitening(m_whitening.data(), count, count);
  std::vector<double> errors = m_influence;
  for (std::size_t row = 0; row < errors.size(); ++row) {
    errors[row] /= whitening.col(index_of(row)).squaredNorm();
  }
  return errors;
}

}  // namespace portune::analysis
