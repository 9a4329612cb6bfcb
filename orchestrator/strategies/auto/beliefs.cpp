#include "orchestrator/strategies/auto/beliefs.hpp"

#include "orchestrator/strategies/auto/panel.hpp"

namespace portune::orchestrator {
namespace {

using Beliefs = analysis::GaussianProcess::Beliefs;
using Metric = analysis::GaussianProcess::Metric;
using Kind = Encoding::Feature::Kind;

// How much a parameter's whole range matters, each over the number of parameters.
constexpr double smooth_weight = 3;
constexpr double rough_weight = 0.3;
constexpr double mismatch_weight = 0.15;
constexpr double switch_weight = 2.5;
constexpr double power_of_two_weight = 1.25;

constexpr double slope_variance = 0.04;
/// A power of two is favoured for sizes such as a work-group's, but not for small counts such as a
/// tile's.
constexpr double power_of_two_slope = 0.7;
constexpr std::int64_t largest_small_count = 16;

// Slopes are in spreads of the targets for each unit of merit.
constexpr double consensus_slope = 6;
constexpr double consensus_variance = 2;
constexpr double consensus_weight = 4;
// Shared among the advisers.
constexpr double dissent_variance = 3.6;
constexpr double dissent_weight = 2;
constexpr double shortfall_slope = 4.5;
constexpr double shortfall_variance = 1;

void add_parameters(Beliefs& beliefs, const Encoding& encoding) {
  const std::span<const Lattice::Axis> axes = encoding.lattice().axes();
  for (std::size_t index = 0; index < encoding.width(); ++index) {
    const Encoding::Feature& feature = encoding.features()[index];
    const Lattice::Axis& axis = axes[feature.axis];
    const auto add_distance = [&](Metric metric, double weight) {
      beliefs.distances.push_back({index, metric, weight / static_cast<double>(axes.size())});
    };
    if (feature.kind == Kind::power_of_two) {
      add_distance(Metric::absolute, power_of_two_weight);
      const bool is_size = axis.values.back() > Value(largest_small_count);
      beliefs.trends.push_back({index, 1, is_size ? power_of_two_slope : 0, slope_variance});
      continue;
    }
    beliefs.trends.push_back({index, 0.5, 0, slope_variance});
    if (feature.kind == Kind::text) {
      // Two texts differ in two flags.
      add_distance(Metric::absolute, switch_weight / 2);
    } else if (axis.values.size() == 2 || !axis.ordered) {
      add_distance(Metric::mismatch, switch_weight);
    } else {
      add_distance(Metric::squared, smooth_weight);
      add_distance(Metric::absolute, rough_weight);
      add_distance(Metric::mismatch, mismatch_weight);
    }
  }
}

void add_trust(Beliefs& beliefs, std::size_t first_opinion, std::size_t advisers) {
  const std::size_t consensus = first_opinion + Panel::consensus;
  beliefs.distances.push_back({consensus, Metric::absolute, consensus_weight});
  beliefs.trends.push_back({consensus, 0, consensus_slope, consensus_variance});
  const double share = 1 / static_cast<double>(advisers);
  for (std::size_t adviser = 0; adviser < advisers; ++adviser) {
    const std::size_t dissent = first_opinion + Panel::first_dissent + adviser;
    beliefs.distances.push_back({dissent, Metric::absolute, share * dissent_weight});
    beliefs.trends.push_back({dissent, 0, 0, share * dissent_variance});
  }
}

}  // namespace

Beliefs beliefs_about(const Encoding& encoding, std::size_t advisers, Stance stance) {
  Beliefs beliefs;
  add_parameters(beliefs, encoding);
  if (advisers > 0 && stance == Stance::trusting) {
    add_trust(beliefs, encoding.width(), advisers);
  } else if (advisers > 0) {
    beliefs.trends.push_back(
        {encoding.width() + Panel::shortfall, 0, shortfall_slope, shortfall_variance});
  }
  return beliefs;
}

}  // namespace portune::orchestrator
