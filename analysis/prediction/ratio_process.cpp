#include "analysis/prediction/ratio_process.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/prediction/climber.hpp"
#include "analysis/prediction/summaries.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

using Dense = Eigen::MatrixXd;
using Column = Eigen::VectorXd;
using Places = std::vector<Eigen::Index>;

/// So large that the data alone decide a target's level.
constexpr double level_variance = 10;
/// Of the logarithms of variances and relevances, around what the terms assume.
constexpr double variance_doubt = 1;
constexpr double relevance_doubt = 1;
/// Student's degrees of freedom for those: few, so that clear evidence can go far.
constexpr double prior_freedom = 2;
constexpr int climbs = 10;
/// Noise is Student's, with these degrees of freedom, as rounds of reweighting approximate it.
constexpr double noise_freedom = 4;
constexpr int reweightings = 2;
/// A few groups tell only roughly how much of a prediction holds, so two thirds pass for all.
constexpr double benefit_of_doubt = 1.5;
/// Targets that lack different rows each cost an inversion at every climb.
constexpr std::size_t most_row_sets = 3;

Eigen::Index signed_size(std::size_t size) { return static_cast<Eigen::Index>(size); }

/// With the rows as its columns.
Dense columns_from(std::span<const double> values, std::size_t width) {
  return Eigen::Map<const Dense>(values.data(), signed_size(width),
                                 signed_size(values.size() / width));
}

Dense inverse_of(const Dense& covariance) {
  return covariance.llt().solve(Dense::Identity(covariance.rows(), covariance.rows()));
}

Dense distances_between(const Dense& left, const Dense& right) {
  Dense squares = -2 * (left.transpose() * right);
  squares.colwise() += Column(left.colwise().squaredNorm());
  squares.rowwise() += Eigen::RowVectorXd(right.colwise().squaredNorm());
  return squares.cwiseMax(0).cwiseSqrt();
}

/// A positive number that starts at what is assumed, and whose logarithm has a prior around that.
class Belief {
 public:
  Belief(double assumed, double doubt) : m_assumed(assumed), m_doubt(doubt) {}

  [[nodiscard]] double value() const { return m_assumed * std::exp(m_shift.value); }
  /// The gradient is that of the log likelihood by the logarithm of the value.
  void climb(double gradient) {
    const double shift = m_shift.value;
    m_shift.climb(gradient - (prior_freedom + 1) * shift /
                                 (prior_freedom * m_doubt * m_doubt + shift * shift));
  }

 private:
  double m_assumed;
  double m_doubt;
  Climber m_shift{.stride = 0.5};
};

class Covariance {
 public:
  Covariance(std::span<const CovarianceTerm> terms, Dense rows, std::span<const std::size_t> groups)
      : m_terms(terms.begin(), terms.end()),
        m_rows(std::move(rows)),
        m_kin(m_rows.cols(), m_rows.cols()) {
    for (const CovarianceTerm& term : terms) {
      m_variances.emplace_back(term.variance, variance_doubt);
      m_relevances.resize(std::max(m_relevances.size(), std::ranges::max(term.inputs) + 1),
                          {1, relevance_doubt});
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (std::size_t j = 0; j < groups.size(); ++j) {
        m_kin(signed_size(i), signed_size(j)) = groups[i] == groups[j] ? 1 : 0;
      }
    }
    update();
  }

  /// Among the rows, less the noise.
  [[nodiscard]] const Dense& signal() const { return m_signal; }
  [[nodiscard]] double noise() const { return m_noise.value(); }

  /// With each of the rows, and the variance, noise included.
  [[nodiscard]] std::pair<Column, double> of_new(const Dense& row) const {
    const std::vector<Dense> parts = weighted(row);
    Column with_rows = Column::Constant(m_rows.cols(), level_variance);
    double own = level_variance + m_group.value() + noise();
    for (std::size_t t = 0; t < m_terms.size(); ++t) {
      with_rows += m_variances[t].value() * shaped(t, m_parts[t], parts[t]);
      own += m_variances[t].value() * (is_linear(t) ? parts[t].squaredNorm() : 1);
    }
    return {with_rows, own};
  }

  [[nodiscard]] Dense distances(const Dense& row) const {
    const auto t = static_cast<std::size_t>(
        std::ranges::find(m_terms, CovarianceTerm::Shape::local, &CovarianceTerm::shape) -
        m_terms.begin());
    return distances_between(m_parts.at(t), weighted(row).at(t));
  }

  /// `slope` is the gradient of the log likelihood by the covariance matrix.
  void climb(const Dense& slope) {
    std::vector<double> by_relevance(m_relevances.size());
    for (std::size_t t = 0; t < m_terms.size(); ++t) {
      const double variance = m_variances[t].value();
      const Column by_feature = feature_gradients(t, slope);
      for (std::size_t i = 0; i < m_terms[t].inputs.size(); ++i) {
        by_relevance[m_terms[t].inputs[i]] += variance * by_feature(signed_size(i));
      }
      m_variances[t].climb(variance * slope.cwiseProduct(m_shapes[t]).sum());
    }
    for (std::size_t i = 0; i < m_relevances.size(); ++i) {
      m_relevances[i].climb(by_relevance[i]);
    }
    m_group.climb(m_group.value() * slope.cwiseProduct(m_kin).sum());
    m_noise.climb(noise() * slope.trace());
    update();
  }

 private:
  [[nodiscard]] bool is_linear(std::size_t term) const {
    return m_terms[term].shape == CovarianceTerm::Shape::linear;
  }

  /// The features of each term, stretched by their relevance.
  [[nodiscard]] std::vector<Dense> weighted(const Dense& rows) const {
    std::vector<Dense> parts;
    Eigen::Index feature = 0;
    for (const CovarianceTerm& term : m_terms) {
      Dense& part = parts.emplace_back(signed_size(term.inputs.size()), rows.cols());
      for (std::size_t i = 0; i < term.inputs.size(); ++i) {
        part.row(signed_size(i)) =
            rows.row(feature++) * std::sqrt(m_relevances[term.inputs[i]].value());
      }
    }
    return parts;
  }

  [[nodiscard]] Dense shaped(std::size_t term, const Dense& left, const Dense& right) const {
    if (is_linear(term)) {
      return left.transpose() * right;
    }
    return (-distances_between(left, right)).array().exp();
  }

  /// By the logarithm of each feature's relevance, for a term of variance 1.
  [[nodiscard]] Column feature_gradients(std::size_t term, const Dense& slope) const {
    const Dense& part = m_parts[term];
    Dense form = slope;
    if (!is_linear(term)) {
      // A weighted sum of squared differences is a quadratic form of the weights' Laplacian.
      constexpr double least_distance = 1e-4;
      const Dense& shape = m_shapes[term];
      form.array() *= shape.array() / (-shape.array().max(1e-300).log()).max(least_distance);
      form.diagonal() -= Column(form.rowwise().sum());
    }
    return Dense(part * form).cwiseProduct(part).rowwise().sum();
  }

  void update() {
    m_parts = weighted(m_rows);
    m_shapes.clear();
    m_signal = (m_group.value() * m_kin).array() + level_variance;
    for (std::size_t t = 0; t < m_terms.size(); ++t) {
      m_shapes.push_back(shaped(t, m_parts[t], m_parts[t]));
      m_signal += m_variances[t].value() * m_shapes[t];
    }
  }

  std::vector<CovarianceTerm> m_terms;
  Dense m_rows;
  /// 1 for two rows of one group.
  Dense m_kin;
  std::vector<Belief> m_variances;
  std::vector<Belief> m_relevances;
  Belief m_group{1, variance_doubt};
  Belief m_noise{1, variance_doubt};
  std::vector<Dense> m_parts;
  std::vector<Dense> m_shapes;
  Dense m_signal;
};

struct Target {
  /// Those that have it.
  Places rows;
  double centre = 0;
  /// Less the centre.
  Column values;
  /// Of their covariance.
  Dense inverse;
  Column influence;
  /// For every row.
  std::vector<std::optional<Prediction>> left_out;
};

Target target_from(const FeatureRows& targets, std::size_t column) {
  Target target{.left_out = std::vector<std::optional<Prediction>>(targets.size())};
  std::vector<double> values;
  for (std::size_t row = 0; row < targets.size(); ++row) {
    if (!std::isnan(targets[row][column])) {
      target.rows.push_back(signed_size(row));
      values.push_back(targets[row][column]);
    }
  }
  if (!values.empty()) {
    target.centre = median(values);
    target.values = columns_from(values, values.size()).array() - target.centre;
  }
  return target;
}

/// Devices err alike, so the targets together count as the evidence of one.
void learn_covariance(Covariance& covariance, std::span<const Target> targets) {
  std::map<Places, std::vector<const Target*>> by_rows;
  for (const Target& target : targets) {
    if (target.values.squaredNorm() > 0) {
      by_rows[target.rows].push_back(&target);
    }
  }
  std::vector<std::pair<Places, std::vector<const Target*>>> sets(by_rows.begin(), by_rows.end());
  std::ranges::stable_sort(sets, std::greater(),
                           [](const auto& set) { return set.first.size() * set.second.size(); });
  sets.resize(std::min(sets.size(), most_row_sets));
  for (int step = 0; step < climbs && !sets.empty(); ++step) {
    Dense slope = Dense::Zero(covariance.signal().rows(), covariance.signal().cols());
    double count = 0;
    for (const auto& [rows, members] : sets) {
      Dense noisy = covariance.signal()(rows, rows);
      noisy.diagonal().array() += covariance.noise();
      const Dense inverse = inverse_of(noisy);
      Dense part = -static_cast<double>(members.size()) * inverse;
      for (const Target* target : members) {
        const Column influence = inverse * target->values;
        const double scale = influence.dot(target->values) / static_cast<double>(rows.size());
        part.noalias() += (influence / scale) * influence.transpose();
        ++count;
      }
      slope(rows, rows) += part;
    }
    covariance.climb(slope / (2 * count));
  }
}

/// Returns each row's noise.
Column fit_robustly(Target& target, const Covariance& covariance) {
  const Dense signal = covariance.signal()(target.rows, target.rows);
  Column noise = Column::Constant(signal.rows(), covariance.noise());
  const auto noisy = [&] { return Dense(signal + Dense(noise.asDiagonal())); };
  for (int round = 0; round < reweightings; ++round) {
    const Column errors = noise.cwiseProduct(noisy().llt().solve(target.values)).cwiseAbs();
    // The median of a normal error's size is two thirds of its deviation.
    const double deviation =
        1.5 * median({errors.data(), static_cast<std::size_t>(errors.size())}) + 1e-4;
    noise = covariance.noise() * (noise_freedom + (errors / deviation).array().square()) /
            (noise_freedom + 1);
  }
  target.inverse = inverse_of(noisy());
  target.influence = target.inverse * target.values;
  return noise;
}

/// A group's errors follow from its block of the inverse, without fitting again.
void leave_groups_out(Target& target, std::span<const std::size_t> groups,
                      const Column& outliers_noise) {
  std::map<std::size_t, Places> members;
  for (std::size_t i = 0; i < target.rows.size(); ++i) {
    members[groups[static_cast<std::size_t>(target.rows[i])]].push_back(signed_size(i));
  }
  if (members.size() < 2) {
    return;
  }
  for (const auto& [group, places] : members) {
    const Dense spread = inverse_of(target.inverse(places, places));
    const Column errors = spread * Column(target.influence(places));
    for (Eigen::Index i = 0; i < errors.size(); ++i) {
      const Eigen::Index place = places[static_cast<std::size_t>(i)];
      target.left_out[static_cast<std::size_t>(target.rows[static_cast<std::size_t>(place)])] =
          Prediction{target.centre + target.values(place) - errors(i),
                     std::sqrt(std::max(spread(i, i) - outliers_noise(place), 1e-12))};
    }
  }
}

/// Keeps the share of each departure from a target's centre that left-out groups bear out: the one
/// with the least absolute error, which is a weighted median. Where counters mislead, the
/// process thus falls back on the typical ratios.
void shrink_to_what_held(std::span<Target> targets) {
  std::vector<Weighted> shares;
  for (const Target& target : targets) {
    for (std::size_t i = 0; i < target.rows.size(); ++i) {
      const auto& left_out = target.left_out[static_cast<std::size_t>(target.rows[i])];
      if (const double departure = left_out ? left_out->mean - target.centre : 0; departure != 0) {
        shares.push_back({target.values(signed_size(i)) / departure, std::abs(departure)});
      }
    }
  }
  const double share =
      shares.empty() ? 1 : std::clamp(benefit_of_doubt * weighted_quantile(shares, 0.5), 0.0, 1.0);
  for (Target& target : targets) {
    target.influence *= share;
    for (std::optional<Prediction>& left_out : target.left_out) {
      if (left_out) {
        left_out->mean = std::lerp(target.centre, left_out->mean, share);
      }
    }
  }
}

}  // namespace

struct RatioProcess::Fit {
  Covariance covariance;
  std::vector<Target> targets;
};

RatioProcess::RatioProcess(std::span<const CovarianceTerm> terms, const FeatureRows& rows,
                           std::span<const std::size_t> groups, const FeatureRows& targets) {
  Fit fit{.covariance = {terms, columns_from(rows.values(), rows.width()), groups}};
  for (std::size_t column = 0; column < targets.width(); ++column) {
    fit.targets.push_back(target_from(targets, column));
  }
  learn_covariance(fit.covariance, fit.targets);
  for (Target& target : fit.targets) {
    if (!target.rows.empty()) {
      const Column noise = fit_robustly(target, fit.covariance);
      leave_groups_out(target, groups, noise.array() - fit.covariance.noise());
    }
  }
  shrink_to_what_held(fit.targets);
  m_fit = std::make_shared<const Fit>(std::move(fit));
}

std::vector<std::optional<Prediction>> RatioProcess::predict(std::span<const double> row) const {
  const auto [with_rows, own] = m_fit->covariance.of_new(columns_from(row, row.size()));
  std::vector<std::optional<Prediction>> predictions;
  for (const Target& target : m_fit->targets) {
    predictions.emplace_back();
    if (!target.rows.empty()) {
      const Column shared = with_rows(target.rows);
      const double variance = own - shared.dot(target.inverse * shared);
      predictions.back() = Prediction{target.centre + shared.dot(target.influence),
                                      std::sqrt(std::max(variance, m_fit->covariance.noise()))};
    }
  }
  return predictions;
}

const std::optional<Prediction>& RatioProcess::left_out(std::size_t row, std::size_t target) const {
  return m_fit->targets[target].left_out[row];
}

std::vector<double> RatioProcess::distances(std::span<const double> row) const {
  const Dense distances = m_fit->covariance.distances(columns_from(row, row.size()));
  return {distances.data(), distances.data() + distances.size()};
}

}  // namespace portune::analysis
