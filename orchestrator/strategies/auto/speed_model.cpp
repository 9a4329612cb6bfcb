#include "orchestrator/strategies/auto/speed_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "orchestrator/strategies/auto/beliefs.hpp"
#include "orchestrator/strategies/auto/scores.hpp"

namespace portune::orchestrator {
namespace {

constexpr int first_steps = 8;
/// While there are few results, each changes the fit more, and a step costs little.
constexpr std::size_t few_results = 60;

double expected_improvement(const analysis::Prediction& prediction, double best) {
  using std::numbers::inv_sqrtpi;
  using std::numbers::sqrt2;
  const double lead = (prediction.mean - best) / prediction.deviation;
  const double chance = std::erfc(-lead / sqrt2) / 2;
  const double density = inv_sqrtpi / sqrt2 * std::exp(-lead * lead / 2);
  return prediction.deviation * (lead * chance + density);
}

}  // namespace

SpeedModel::SpeedModel(const Encoding& encoding, Panel& panel)
    : m_encoding(encoding), m_panel(panel), m_process(beliefs_about(encoding, panel.size())) {}

void SpeedModel::fit(const TrainingSet& known, std::span<const PointIndex> awaited) {
  const std::vector<double> scores = normal_scores(known.targets);
  const int later_steps = scores.size() < few_results ? 2 : 1;
  m_process.fit(rows(known.points), scores,
                std::exchange(m_is_fresh, false) ? first_steps : later_steps);
  m_process.await(rows(awaited));
  m_best = scores.empty() ? 0 : scores.front();
}

std::vector<double> SpeedModel::score(std::span<const PointIndex> points) {
  std::vector<double> scores;
  scores.reserve(points.size());
  for (const analysis::Prediction& prediction : m_process.predict(rows(points))) {
    scores.push_back(-expected_improvement(prediction, m_best));
  }
  return scores;
}

analysis::FeatureRows SpeedModel::rows(std::span<const PointIndex> points) {
  analysis::FeatureRows encoded = m_encoding.rows(points);
  if (m_panel.size() == 0) {
    return encoded;
  }
  const analysis::FeatureRows opinions = m_panel.opinions(points);
  analysis::FeatureRows joined(encoded.width() + opinions.width());
  std::vector<double> row(joined.width());
  for (std::size_t point = 0; point < points.size(); ++point) {
    std::ranges::copy(opinions[point], std::ranges::copy(encoded[point], row.begin()).out);
    joined.push_back(row);
  }
  return joined;
}

}  // namespace portune::orchestrator
