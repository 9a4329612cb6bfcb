// A steady-state genetic algorithm. Each child competes for a place as soon as its result comes,
// so no device waits for a generation to end.
#include <algorithm>

#include "orchestrator/strategies/lattice.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

/// How many random points compete for the first population.
constexpr std::uint64_t population_opening = 16;
/// Small, since a whole search is often only a hundred evaluations.
constexpr std::size_t population_size = 8;
constexpr int tournament_size = 3;
constexpr double mutation_chance = 0.5;

class GeneticSearch final : public Strategy {
 public:
  explicit GeneticSearch(const SearchContext& context)
      : m_trials(context.trials),
        m_lattice(context.space),
        m_dice(context.seed),
        m_order(context.space.size(), m_dice.bits()) {}

  std::optional<PointIndex> ask() override {
    if (!m_population.empty() && m_trials.taken() >= population_opening) {
      // A child that is invalid or has lived before mutates further, so the mutation rate rises
      // by itself as the population converges.
      if (const std::optional<PointIndex> child =
              m_lattice.untaken_near(breed(), m_trials, m_dice)) {
        return child;
      }
    }
    return m_order.next_untaken(m_trials);
  }

  void tell(const Trial& trial) override {
    if (!trial.cost) {
      return;
    }
    // Ahead of its equals, which lets the population drift across a plateau.
    m_population.insert(std::ranges::lower_bound(m_population, trial.cost, {}, &Trial::cost),
                        trial);
    if (m_population.size() > population_size) {
      m_population.pop_back();
    }
  }

 private:
  [[nodiscard]] Lattice::Place select_parent() {
    std::size_t winner = m_population.size();
    for (int entrant = 0; entrant < tournament_size; ++entrant) {
      winner = std::min<std::size_t>(winner, m_dice.below(m_population.size()));
    }
    return m_lattice.place_of(m_population[winner].point);
  }

  /// Uniform crossover, since the order of the parameters means nothing.
  [[nodiscard]] Lattice::Place breed() {
    Lattice::Place child = select_parent();
    const Lattice::Place mate = select_parent();
    for (std::size_t axis = 0; axis < child.size(); ++axis) {
      if (m_dice.chance(0.5)) {
        child[axis] = mate[axis];
      }
    }
    if (m_dice.chance(mutation_chance)) {
      m_lattice.nudge(child, m_dice);
    }
    return child;
  }

  const Trials& m_trials;
  Lattice m_lattice;
  Dice m_dice;
  RandomOrder m_order;
  /// The fastest results, fastest first.
  std::vector<Trial> m_population;
};

}  // namespace

StrategyType genetic_search() { return {"genetic", from_context<GeneticSearch>}; }

}  // namespace portune::orchestrator
