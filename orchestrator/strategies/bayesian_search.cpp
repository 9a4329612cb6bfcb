// Bayesian optimisation as ytopt does it, with a choice of its four surrogates.

#include <algorithm>
#include <cmath>

#include "analysis/learners/boosted_trees.hpp"
#include "analysis/learners/forest.hpp"
#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/encoding.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/shortlist.hpp"
#include "orchestrator/strategies/strategy.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {
namespace {

using analysis::FeatureRows;
using analysis::Regressor;

/// Points are random until there are so many results.
constexpr std::size_t results_before_surrogate = 10;
/// How many deviations of doubt count in a point's favour.
constexpr double kappa = 1.96;
/// How many candidates a fit scores, and around how many of the fastest results it looks for them.
constexpr std::size_t scored_per_fit = 600;
constexpr std::size_t fastest_searched = 3;

// Fewer trees than ytopt's 100, so that a fit takes milliseconds. Letting each node see only some
// of the features keeps them varied.
constexpr std::size_t trees = 40;
constexpr double feature_share = 0.4;

struct Surrogate {
  std::unique_ptr<Regressor> (*fit)(const FeatureRows& rows, std::span<const double> targets,
                                    std::uint64_t seed) = nullptr;
  /// The most results that it learns from.
  std::size_t capacity = 400;
  /// A fit serves one more proposal for every so many results.
  std::size_t results_per_proposal = 64;
};

/// The root of each target's rank. A model of these spends its effort on telling fast points apart,
/// where one of times would spend it on the slow.
std::vector<double> rank_scores(std::span<const double> ascending) {
  std::vector<double> scores;
  for (const double target : ascending) {
    const auto faster = std::ranges::lower_bound(ascending, target) - ascending.begin();
    scores.push_back(std::sqrt(static_cast<double>(faster + 1)));
  }
  return scores;
}

class BayesianSearch final : public Strategy {
 public:
  BayesianSearch(const SearchContext& context, Surrogate surrogate)
      : m_trials(context.trials),
        m_surrogate(surrogate),
        m_lattice(context.space),
        m_encoding(m_lattice),
        m_dice(context.seed),
        m_random(context.space.size(), m_dice.bits()) {}

  std::optional<PointIndex> ask() override {
    if (m_proposals_left == 0 && m_trials.results().size() >= results_before_surrogate &&
        m_trials.best() != nullptr) {
      plan();
    }
    if (m_proposals_left > 0) {
      --m_proposals_left;
    }
    while (!m_planned.empty()) {
      const PointIndex point = m_planned.back().point;
      m_planned.pop_back();
      if (!m_trials.is_taken(point)) {
        return point;
      }
    }
    return m_random.next_untaken(m_trials);
  }

 private:
  void plan() {
    TrainingSet known = training_set(m_trials.results(), m_surrogate.capacity, m_dice);
    known.targets = rank_scores(known.targets);
    add_lies(known);
    const std::unique_ptr<Regressor> model =
        m_surrogate.fit(m_encoding.rows(known.points), known.targets, m_dice.bits());
    const auto lower_bounds = [&](std::span<const PointIndex> points) {
      std::vector<double> bounds;
      for (const auto& [mean, deviation] : model->predict(m_encoding.rows(points))) {
        bounds.push_back(mean - kappa * deviation);
      }
      return bounds;
    };
    const auto fastest = std::span(known.points).first(std::min(fastest_searched, known.valid));
    m_planned = shortlist(m_lattice, m_trials, {fastest}, lower_bounds, scored_per_fit, m_dice);
    std::ranges::reverse(m_planned);
    m_proposals_left = proposals_per_fit();
  }

  /// The constant liar: points in flight are given the worst result, so that the next go elsewhere.
  void add_lies(TrainingSet& known) {
    // More lies than facts would drown the facts.
    const std::vector<PointIndex> pending =
        sample_in_flight(m_trials, std::min(known.points.size(), m_surrogate.capacity / 4), m_dice);
    const double lie = known.targets.back();
    known.points.insert(known.points.end(), pending.begin(), pending.end());
    known.targets.resize(known.points.size(), lie);
  }

  /// One more result changes a model the less, the more it has or is waiting for.
  [[nodiscard]] std::size_t proposals_per_fit() const {
    constexpr std::size_t fits_per_flight = 4;
    return std::min(1 + m_trials.results().size() / m_surrogate.results_per_proposal +
                        m_trials.in_flight().size() / fits_per_flight,
                    scored_per_fit / 4);
  }

  const Trials& m_trials;
  Surrogate m_surrogate;
  Lattice m_lattice;
  Encoding m_encoding;
  Dice m_dice;
  RandomOrder m_random;
  /// By the latest fit, best last.
  std::vector<ScoredPoint> m_planned;
  /// Until the next fit.
  std::size_t m_proposals_left = 0;
};

std::unique_ptr<Regressor> fit_process(const FeatureRows& rows, std::span<const double> targets,
                                       std::uint64_t /*seed*/) {
  return std::make_unique<analysis::GaussianProcess>(rows, targets);
}

template <analysis::ForestSettings (*kind)()>
std::unique_ptr<Regressor> fit_forest(const FeatureRows& rows, std::span<const double> targets,
                                      std::uint64_t seed) {
  analysis::ForestSettings settings = kind();
  settings.trees = trees;
  settings.tree.feature_share = feature_share;
  return std::make_unique<analysis::Forest>(rows, targets, settings, seed);
}

std::unique_ptr<Regressor> fit_boosted(const FeatureRows& rows, std::span<const double> targets,
                                       std::uint64_t seed) {
  const analysis::BoostingSettings settings{
      .stages = trees,
      .learning_rate = 0.2,
      .tree = {.max_depth = 4, .feature_share = feature_share}};
  return std::make_unique<analysis::BoostedTrees>(rows, targets, settings, seed);
}

std::unique_ptr<Strategy> with_process(const SearchContext& context) {
  // A fit's cost is cubic in the number of results.
  return std::make_unique<BayesianSearch>(
      context, Surrogate{.fit = fit_process, .capacity = 100, .results_per_proposal = 24});
}

template <auto fit>
std::unique_ptr<Strategy> with_trees(const SearchContext& context) {
  return std::make_unique<BayesianSearch>(context, Surrogate{fit});
}

}  // namespace

StrategyType bayes_gp_search() { return {"bayes-gp", with_process}; }

StrategyType bayes_forest_search() {
  return {"bayes-forest", with_trees<fit_forest<analysis::ForestSettings::random_forest>>};
}

StrategyType bayes_extra_trees_search() {
  return {"bayes-extra-trees", with_trees<fit_forest<analysis::ForestSettings::extra_trees>>};
}

StrategyType bayes_boosted_search() { return {"bayes-boosted", with_trees<fit_boosted>}; }

}  // namespace portune::orchestrator
