#include "orchestrator/strategies/auto/speed_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "orchestrator/strategies/auto/scores.hpp"
#include "orchestrator/strategies/shortlist.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {
namespace {

constexpr std::size_t most_training_points = 160;
constexpr std::size_t most_awaited = 32;
constexpr std::size_t candidates = 500;
/// Candidates are sought around so many of the fastest results.
constexpr std::size_t starts = 4;
constexpr std::size_t most_runners_up = 40;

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

/// Points a few changes away. The best configurations often lie against a limit, where one value
/// can rise only if another falls, and no climb by single changes gets along it.
std::vector<PointIndex> leaps_from(std::span<const PointIndex> points, const Lattice& lattice,
                                   Dice& dice) {
  constexpr int leaps_per_point = 40;
  std::vector<PointIndex> landings;
  for (const PointIndex point : points) {
    const Lattice::Place start = lattice.place_of(point);
    for (int leap = 0; leap < leaps_per_point && !start.empty(); ++leap) {
      Lattice::Place place = start;
      for (int changes = 2 + leap % 3; changes > 0; --changes) {
        lattice.nudge(place, dice);
      }
      if (const std::optional<PointIndex> landing = lattice.point_at(place)) {
        landings.push_back(*landing);
      }
    }
  }
  return landings;
}

}  // namespace

SpeedModel::SpeedModel(const Encoding& encoding, Panel& panel, Stance stance)
    : m_encoding(encoding),
      m_panel(panel),
      m_process(beliefs_about(encoding, panel.size(), stance)) {}

std::vector<PointIndex> SpeedModel::promising_points(const Trials& trials, Dice& dice) {
  const TrainingSet known = training_set(trials.results(), most_training_points, dice);
  const std::vector<double> targets = normal_scores(known.targets);
  const int later_steps = targets.size() < few_results ? 2 : 1;
  m_process.fit(rows(known.points), targets,
                std::exchange(m_is_fresh, false) ? first_steps : later_steps);
  m_process.await(rows(sample_in_flight(trials, most_awaited, dice)));

  const double best = targets.empty() ? 0 : targets.front();
  const auto scorer = [&](std::span<const PointIndex> points) {
    std::vector<double> scores(points.size());
    std::ranges::transform(
        m_process.predict(rows(points)), scores.begin(),
        [&](const auto& prediction) { return -expected_improvement(prediction, best); });
    return scores;
  };
  Leads leads{std::span(known.points).first(std::min(starts, known.valid)), m_runners_up};
  std::ranges::copy(m_panel.favourites(), std::back_inserter(leads.points));
  std::ranges::copy(leaps_from(leads.starts, m_encoding.lattice(), dice),
                    std::back_inserter(leads.points));
  const std::vector<ScoredPoint> scored = shortlist(m_encoding.lattice(), trials, leads, scorer,
                                                    candidates + leads.points.size(), dice);

  std::vector<PointIndex> points(scored.size());
  std::ranges::transform(scored, points.begin(), &ScoredPoint::point);
  m_runners_up = points;
  m_runners_up.resize(std::min(points.size(), most_runners_up));
  return points;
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
