// Falch and Elster's search: learn log time from a random sample, then measure the points that are
// predicted to be fastest.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "analysis/learners/forest.hpp"
#include "analysis/learners/neural_ensemble.hpp"
#include "orchestrator/strategies/encoding.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/shortlist.hpp"
#include "orchestrator/strategies/strategy.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {
namespace {

/// The sample is never larger, and nor is what the networks learn from.
constexpr std::size_t largest_sample = 4000;
/// The sample goes on until it has so many valid results.
constexpr std::size_t fewest_valid = 5;
/// Without a budget, the stopping rule applies only between these lengths of the second stage.
constexpr std::size_t shortest_second_stage = 10;
constexpr std::size_t longest_second_stage = 1000;
/// A space of up to so many points is predicted whole.
constexpr std::size_t largest_whole_space = 20'000;
/// So many of the best predictions make up a ranking.
constexpr std::size_t ranking_length = 1000;
/// The validity filter is a forest of so many trees, fitted to so many of the latest results.
constexpr std::size_t filter_trees = 10;
constexpr std::size_t filter_results = 1000;
/// In log time. It ranks likely failures after all other points.
constexpr double failure_penalty = 100;

std::uint64_t sample_size(const SearchContext& context) {
  const std::uint64_t size = context.space.size();
  if (context.budget) {
    // Three fifths of it. Training adds a few more, and the second stage gets about a third.
    const std::uint64_t budget = std::min(*context.budget, size);
    return std::min<std::uint64_t>(budget - budget / 5 * 2, largest_sample);
  }
  // With the second stage, that makes about 1.1% of the space.
  constexpr std::uint64_t smallest_sample = 30;
  return std::clamp<std::uint64_t>(size / 100, smallest_sample, largest_sample);
}

/// The cost T above which a point has under a 20% chance to beat one predicted at `best_cost`:
/// T = b + z e sqrt(b^2 + T^2), for a relative error e. If the model is too poor, no time is.
double hopeless_cost(const analysis::NeuralEnsemble& model, double best_cost) {
  constexpr double z = 0.8416;
  const double margin = z * std::expm1(model.held_out_error()) / 2;
  const double rest = 1 - margin * margin;
  return rest > 0 ? best_cost * (1 + std::sqrt(1 - rest * rest)) / rest
                  : std::numeric_limits<double>::infinity();
}

class TwoStageSearch final : public Strategy {
 public:
  explicit TwoStageSearch(const SearchContext& context)
      : m_trials(context.trials),
        m_sample_size(sample_size(context)),
        m_stops_itself(!context.budget),
        m_lattice(context.space),
        m_encoding(m_lattice),
        m_dice(context.seed),
        m_random(context.space.size(), m_dice.bits()) {}

  std::optional<PointIndex> ask() override { return m_model ? ask_second() : ask_first(); }

  void tell(const Trial& trial) override {
    m_valid += trial.cost ? 1U : 0U;
    if (m_awaited.erase(trial.point) == 0) {
      return;
    }
    ++m_second_results;
    if (!trial.cost) {
      ++m_unheeded_failures;
    } else if (m_stops_itself && m_second_results >= shortest_second_stage &&
               *trial.cost > hopeless_cost(*m_model, m_best_predicted_cost)) {
      m_reason_to_stop = fmt::format(
          "the model's latest choice was {:.3g} times its best prediction, so later ones are "
          "unlikely to win",
          *trial.cost / m_best_predicted_cost);
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> horizon() const override {
    return m_stops_itself ? std::optional(m_sample_size + shortest_second_stage) : std::nullopt;
  }
  [[nodiscard]] std::string reason_to_stop() const override { return m_reason_to_stop; }

 private:
  /// The sample goes on while the networks train, a little at each proposal.
  [[nodiscard]] std::optional<PointIndex> ask_first() {
    if (!m_training && sample_is_ready()) {
      begin_training();
    }
    if (m_training && m_training->advance(steps_per_proposal())) {
      m_model = m_training->finish();
      m_training.reset();
    }
    return m_random.next_untaken(m_trials);
  }

  /// Its last quarter may still be in flight, or many devices would spend the budget meanwhile.
  [[nodiscard]] bool sample_is_ready() const {
    const std::size_t results = m_trials.results().size();
    return m_trials.taken() >= m_sample_size && 4 * results >= 3 * m_sample_size &&
           (m_valid >= fewest_valid || results >= largest_sample);
  }

  /// A batch costs about as much for the hidden layer as for sixteen features.
  [[nodiscard]] std::size_t steps_per_proposal() const {
    return 1 + 100'000 / (m_encoding.width() + 16);
  }

  void begin_training() {
    TrainingSet known = training_set(m_trials.results(), largest_sample, m_dice);
    known.points.resize(known.valid);
    known.targets.resize(known.valid);
    m_training.emplace(m_encoding.rows(known.points), known.targets, analysis::NeuralSettings{},
                       m_dice.bits());
  }

  [[nodiscard]] std::optional<PointIndex> ask_second() {
    const std::size_t length = m_second_results + m_awaited.size();
    if (m_stops_itself && m_reason_to_stop.empty() &&
        length >= std::min<std::uint64_t>(m_sample_size, longest_second_stage)) {
      m_reason_to_stop = fmt::format("the model's {} best choices have been tried", length);
    }
    if (!m_reason_to_stop.empty()) {
      return std::nullopt;
    }
    if (m_unheeded_failures > length / 8) {
      refit_filter();
      drop_likely_failures();
    }
    std::erase_if(m_ranking, [&](PointIndex point) { return m_trials.is_taken(point); });
    if (m_ranking.empty()) {
      refit_filter();
      rank();
    }
    if (m_ranking.empty()) {
      return m_random.next_untaken(m_trials);
    }
    m_awaited.insert(m_ranking.front());
    return m_ranking.front();
  }

  /// The networks learn from valid results alone, and would lead straight to where all else fails.
  void refit_filter() {
    m_unheeded_failures = 0;
    const std::span<const Trial> results = m_trials.results();
    if (m_valid == results.size()) {
      return;
    }
    std::vector<PointIndex> points;
    std::vector<double> failed;
    for (const Trial& trial : results.last(std::min(results.size(), filter_results))) {
      points.push_back(trial.point);
      failed.push_back(trial.cost ? 0 : 1);
    }
    m_filter.emplace(m_encoding.rows(points), failed,
                     analysis::ForestSettings{.trees = filter_trees}, m_dice.bits());
  }

  [[nodiscard]] std::vector<bool> likely_to_fail(const analysis::FeatureRows& rows) const {
    std::vector<bool> verdicts;
    if (m_filter) {
      for (const analysis::Prediction& chance : m_filter->predict(rows)) {
        verdicts.push_back(chance.mean >= 0.5);
      }
    }
    verdicts.resize(rows.size());
    return verdicts;
  }

  void drop_likely_failures() {
    const std::vector<bool> doomed = likely_to_fail(m_encoding.rows(m_ranking));
    std::vector<PointIndex> kept;
    for (std::size_t place = 0; place < m_ranking.size(); ++place) {
      if (!doomed[place]) {
        kept.push_back(m_ranking[place]);
      }
    }
    m_ranking = std::move(kept);
  }

  void rank() {
    const auto log_times = [&](std::span<const PointIndex> points) {
      const analysis::FeatureRows rows = m_encoding.rows(points);
      const std::vector<analysis::Prediction> predictions = m_model->predict(rows);
      const std::vector<bool> doomed = likely_to_fail(rows);
      std::vector<double> scores(points.size());
      for (std::size_t row = 0; row < scores.size(); ++row) {
        scores[row] = predictions[row].mean + (doomed[row] ? failure_penalty : 0);
      }
      return scores;
    };
    const std::uint64_t size = m_lattice.space().size();
    const std::vector<ScoredPoint> scored =
        shortlist(m_lattice, m_trials, {}, log_times,
                  size <= largest_whole_space ? size : largest_whole_space / 2, m_dice);
    for (const ScoredPoint& entry :
         std::span(scored).first(std::min(scored.size(), ranking_length))) {
      m_ranking.push_back(entry.point);
      m_best_predicted_cost = std::min(m_best_predicted_cost, std::exp(entry.score));
    }
  }

  const Trials& m_trials;
  std::uint64_t m_sample_size;
  bool m_stops_itself;
  Lattice m_lattice;
  Encoding m_encoding;
  Dice m_dice;
  RandomOrder m_random;
  std::size_t m_valid = 0;

  std::optional<analysis::NeuralTraining> m_training;
  /// The second stage begins when there is one.
  std::optional<analysis::NeuralEnsemble> m_model;
  /// Predicts the chance of failure. There is none while nothing has failed.
  std::optional<analysis::Forest> m_filter;
  /// Best first.
  std::vector<PointIndex> m_ranking;
  double m_best_predicted_cost = std::numeric_limits<double>::infinity();

  // Of the second stage alone.
  std::unordered_set<PointIndex> m_awaited;
  std::size_t m_second_results = 0;
  /// Since the filter was fitted.
  std::size_t m_unheeded_failures = 0;
  std::string m_reason_to_stop;
};

}  // namespace

StrategyType two_stage_search() { return {"two-stage", from_context<TwoStageSearch>}; }

}  // namespace portune::orchestrator
