// Starchart's iterative sampling: a regression tree divides the space, and further samples go to
// the subspaces that may hold the fastest points.

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/learners/regression_tree.hpp"
#include "orchestrator/strategies/encoding.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {
namespace {

using analysis::RegressionTree;

/// Points are random until there are so many results, or half the budget if that is less.
constexpr std::uint64_t random_results = 20;
/// The most results that the tree learns from.
constexpr std::size_t capacity = 2000;
/// Half of Starchart's, which is meant for hundreds of samples: a search should narrow down sooner.
constexpr std::size_t min_split = 5;
/// The best subspace gets this share of the samples, the next this share of the rest, and so on.
constexpr double focus = 0.7;
/// How many subspaces are tried for an untaken point before any point will do.
constexpr std::size_t attempts = 8;
/// A walk's length, for each axis.
constexpr std::size_t steps_per_axis = 3;
/// The chance that a step changes one more axis. Conditions can tie parameters together, so that
/// none can move alone.
constexpr double joint_move_chance = 0.3;

/// A leaf of the tree.
struct Subspace {
  RegressionTree::NodeId leaf = 0;
  /// The log time that its better points can be expected to have.
  double promise = 0;
  /// Its points that have a result.
  std::vector<PointIndex> members;
};

class StarchartSearch final : public Strategy {
 public:
  explicit StarchartSearch(const SearchContext& context)
      : m_trials(context.trials),
        m_lattice(context.space),
        m_encoding(m_lattice),
        m_dice(context.seed),
        m_random(context.space.size(), m_dice.bits()),
        m_next_fit(context.budget ? std::min(random_results, *context.budget / 2)
                                  : random_results) {}

  std::optional<PointIndex> ask() override {
    if (m_trials.results().size() >= m_next_fit && m_trials.best() != nullptr) {
      divide_space();
    }
    for (std::size_t attempt = 0; m_tree && attempt < attempts; ++attempt) {
      if (const std::optional<PointIndex> point = sample(choose_subspace())) {
        return point;
      }
    }
    return m_random.next_untaken(m_trials);
  }

 private:
  void divide_space() {
    const TrainingSet known = training_set(m_trials.results(), capacity, m_dice);
    const analysis::FeatureRows rows = m_encoding.rows(known.points);
    m_tree.emplace(rows, known.targets, analysis::TreeSettings{.min_split = min_split},
                   m_dice.bits());

    std::map<RegressionTree::NodeId, std::vector<PointIndex>> members;
    const std::vector<RegressionTree::NodeId> leaves = m_tree->leaves(rows);
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      members[leaves[row]].push_back(known.points[row]);
    }
    m_subspaces.clear();
    for (auto& [leaf, points] : members) {
      const RegressionTree::Node& node = m_tree->nodes()[leaf];
      m_subspaces.push_back({leaf, node.mean - std::sqrt(node.variance), std::move(points)});
    }
    std::ranges::stable_sort(m_subspaces, {}, &Subspace::promise);

    // A tree changes little until its data has grown by a few percent.
    m_next_fit = m_trials.results().size() + 1 + m_trials.results().size() / 32;
  }

  [[nodiscard]] const Subspace& choose_subspace() {
    std::size_t rank = 0;
    while (!m_dice.chance(focus)) {
      ++rank;
    }
    return m_subspaces[rank % m_subspaces.size()];
  }

  /// A random walk from one of its members that never leaves it. Drawing from the whole space
  /// would hardly ever hit a deep leaf, nor would drawing from the leaf's ranges hit a valid point.
  [[nodiscard]] std::optional<PointIndex> sample(const Subspace& subspace) {
    const std::span<const Lattice::Axis> axes = m_lattice.axes();
    Lattice::Place place =
        m_lattice.place_of(subspace.members[m_dice.below(subspace.members.size())]);
    std::optional<PointIndex> last_untaken;
    for (std::size_t step = 0; step < steps_per_axis * axes.size(); ++step) {
      Lattice::Place next = place;
      do {
        const std::size_t axis = m_dice.below(axes.size());
        next[axis] = static_cast<std::uint32_t>(m_dice.below(axes[axis].values.size()));
      } while (m_dice.chance(joint_move_chance));
      const std::optional<PointIndex> point = m_lattice.point_at(next);
      if (point && m_tree->leaves(m_encoding.rows({&*point, 1})).front() == subspace.leaf) {
        place = std::move(next);
        last_untaken = m_trials.is_taken(*point) ? last_untaken : point;
      }
    }
    return last_untaken;
  }

  const Trials& m_trials;
  Lattice m_lattice;
  Encoding m_encoding;
  Dice m_dice;
  RandomOrder m_random;

  std::optional<RegressionTree> m_tree;
  /// The most promising first.
  std::vector<Subspace> m_subspaces;
  /// As a count of results.
  std::uint64_t m_next_fit;
};

}  // namespace

StrategyType starchart_search() { return {"starchart", from_context<StarchartSearch>}; }

}  // namespace portune::orchestrator
