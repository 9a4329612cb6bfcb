#include "orchestrator/scheduler/corrected_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace portune::orchestrator {
namespace {

using analysis::GaussianProcess;

// What is believed of the errors before any is known, as standard deviations of logarithms.
constexpr double noise = 0.015;
constexpr double local_effect = 0.05;
/// Of all parameters together, from one end of their ranges to the other.
constexpr double parameter_effect = 0.15;
/// Of a time that is e times as long.
constexpr double time_effect = 0.25;
constexpr double counting_effect = 0.2;

/// The half-width of an estimate, in standard deviations.
constexpr double caution = 2.5;
/// With fewer examples, nothing is known of how far the errors scatter.
constexpr std::size_t fewest_examples = 5;
/// Fitting takes time cubic in this, in the root's loop.
constexpr std::size_t most_examples = 96;
constexpr int fitting_steps = 12;

double log_time(const CorrectedEstimate::Subject& subject) {
  constexpr double shortest_ms = 1e-6;
  return std::log(std::max(subject.time_ms, shortest_ms));
}

GaussianProcess::Beliefs beliefs_about(std::size_t parameter_features, double mean_error,
                                       double mean_log_time, double counted_share) {
  GaussianProcess::Beliefs beliefs{
      .trends = {{parameter_features, mean_log_time, 0, time_effect * time_effect},
                 {parameter_features + 1, counted_share, 0, counting_effect * counting_effect}},
      .mean = mean_error,
      .mean_variance = local_effect * local_effect,
      .signal_variance = local_effect * local_effect,
      .noise_variance = noise * noise};
  const double share = 1 / static_cast<double>(std::max<std::size_t>(parameter_features, 1));
  for (std::size_t feature = 0; feature < parameter_features; ++feature) {
    beliefs.distances.push_back({feature, GaussianProcess::Metric::absolute, 2 * share});
    beliefs.trends.push_back({feature, 0.5, 0, share * parameter_effect * parameter_effect});
  }
  return beliefs;
}

}  // namespace

void CorrectedEstimate::learn(const Subject& subject, double measured) {
  if (const double error = std::log(measured / subject.modelled); std::isfinite(error)) {
    m_examples[subject.point] = {subject, error};
    m_errors.reset();
  }
}

std::vector<CorrectedEstimate::Estimate> CorrectedEstimate::estimate(
    std::span<const Subject> subjects) {
  std::vector<analysis::Prediction> errors(subjects.size());
  if (!m_examples.empty() && !subjects.empty()) {
    if (!m_errors) {
      fit();
    }
    errors = m_errors->predict(features_of(subjects));
  }
  // As with Student's t, a deviation that rests on few examples may be far too small.
  const double width = caution * (1 + 3 / static_cast<double>(m_examples.size() + 1));
  std::vector<Estimate> estimates;
  estimates.reserve(subjects.size());
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const double likely = subjects[i].modelled * std::exp(errors[i].mean);
    const double factor =
        std::exp(width * std::max(std::hypot(errors[i].deviation, noise), m_scatter));
    estimates.push_back(m_examples.size() < fewest_examples
                            ? Estimate{0, likely, std::numeric_limits<double>::infinity()}
                            : Estimate{likely / factor, likely, likely * factor});
  }
  return estimates;
}

void CorrectedEstimate::fit() {
  const std::size_t stride = 1 + (m_examples.size() - 1) / most_examples;
  std::vector<Subject> subjects;
  std::vector<double> errors;
  double error_sum = 0;
  double log_time_sum = 0;
  double counted = 0;
  for (std::size_t seen = 0; const auto& [point, example] : m_examples) {
    if (seen++ % stride == 0) {
      subjects.push_back(example.subject);
      errors.push_back(example.error);
      error_sum += example.error;
      log_time_sum += log_time(example.subject);
      counted += example.subject.counted ? 1 : 0;
    }
  }
  const auto count = static_cast<double>(errors.size());
  m_errors.emplace(
      beliefs_about(m_encoding.width(), error_sum / count, log_time_sum / count, counted / count));
  m_errors->fit(features_of(subjects), errors, fitting_steps);
  const std::vector<double> misses = m_errors->left_out_errors();
  m_scatter =
      std::sqrt(std::inner_product(misses.begin(), misses.end(), misses.begin(), 0.0) / count);
}

analysis::FeatureRows CorrectedEstimate::features_of(std::span<const Subject> subjects) const {
  analysis::FeatureRows rows(m_encoding.width() + 2);
  for (const Subject& subject : subjects) {
    const analysis::FeatureRows encoded = m_encoding.rows({&subject.point, 1});
    std::vector<double> row(encoded.values().begin(), encoded.values().end());
    row.push_back(log_time(subject));
    row.push_back(subject.counted ? 1 : 0);
    rows.push_back(row);
  }
  return rows;
}

}  // namespace portune::orchestrator
