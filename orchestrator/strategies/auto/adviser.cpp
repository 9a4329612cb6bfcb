#include "orchestrator/strategies/auto/adviser.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "orchestrator/strategies/auto/beliefs.hpp"
#include "orchestrator/strategies/auto/scores.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {
namespace {

/// Above 1, since it is the differences among the fast points that carry over.
constexpr double merit_exponent = 1.5;
constexpr std::size_t most_fastest = 200;
constexpr std::size_t most_advising_points = 100;
constexpr int adviser_fitting_steps = 5;
constexpr std::size_t most_estimates = 100'000;

/// Fewer results cannot show a pattern.
constexpr std::size_t fewest_for_pattern = 20;
/// The share of the variance that the model must predict with each point left out.
constexpr double least_explained = 0.15;
// Agreements. A clear one is high because the test is repeated as results come.
constexpr double clear_agreement = 3.3;
constexpr double faint_agreement = 1;
constexpr double clear_disagreement = -2;
/// A search that has so many results should show at least a faint one.
constexpr std::size_t results_to_tell = 20;

}  // namespace

Adviser::Adviser(const Trials& trials, const Encoding& encoding)
    : m_trials(trials), m_encoding(encoding), m_model(beliefs_about(encoding)) {}

bool Adviser::refresh(std::span<const Trials* const> others, Dice& dice) {
  const std::span<const Trial> results = m_trials.results();
  if (results.size() <= m_results_seen + m_results_seen / 4) {
    return false;
  }
  m_results_seen = results.size();
  m_best_cost = m_trials.best()->cost.value();
  m_estimates.clear();
  const TrainingSet fastest = training_set(results, 2 * most_fastest, dice);
  m_fastest = fastest.points;
  m_fastest.resize(std::min(fastest.valid, most_fastest));

  const std::vector<PointIndex> points = training_set(results, most_advising_points, dice).points;
  std::vector<double> targets = merits(points);
  std::tie(m_mean, m_spread) = standardise(targets);
  m_model.fit(m_encoding.rows(points), targets, adviser_fitting_steps);

  const std::vector<double> errors = m_model.left_out_errors();
  const double unexplained =
      std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) /
      std::inner_product(targets.begin(), targets.end(), targets.begin(), 0.0);
  m_has_pattern = points.size() >= fewest_for_pattern && 1 - unexplained >= least_explained;
  m_is_vouched_for = !m_has_pattern && std::ranges::any_of(others, [this](const Trials* other) {
    return other != &m_trials && agreement(m_trials, *other) > clear_agreement;
  });
  return true;
}

bool Adviser::is_credible(const Trials& own) const {
  const double seen = agreement(own, m_trials);
  if (m_has_pattern) {
    return seen > clear_disagreement;
  }
  if (m_is_vouched_for) {
    return seen > faint_agreement || own.results().size() < results_to_tell;
  }
  return seen > clear_agreement;
}

std::vector<double> Adviser::merits(std::span<const PointIndex> points) {
  if (m_estimates.size() > most_estimates) {
    m_estimates.clear();
  }
  std::vector<PointIndex> unknown;
  std::ranges::copy_if(points, std::back_inserter(unknown), [this](PointIndex point) {
    return m_trials.result_of(point) == nullptr && !m_estimates.contains(point);
  });
  if (!unknown.empty()) {
    const std::vector<double> means = m_model.predict_means(m_encoding.rows(unknown));
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      m_estimates[unknown[i]] = std::max(0.0, m_mean + m_spread * means[i]);
    }
  }

  std::vector<double> merits;
  merits.reserve(points.size());
  for (const PointIndex point : points) {
    const Trial* const trial = m_trials.result_of(point);
    merits.push_back(trial != nullptr ? merit_of(*trial) : m_estimates.at(point));
  }
  return merits;
}

double Adviser::merit_of(const Trial& trial) const {
  if (!trial.cost) {
    return 0;
  }
  // A live search may have passed the best since the last refresh.
  return *trial.cost <= m_best_cost ? 1 : std::pow(m_best_cost / *trial.cost, merit_exponent);
}

}  // namespace portune::orchestrator
