// Simulated annealing: one walker, which proposes points near where it stands and judges each
// result by the Metropolis rule, against wherever it stands by then.
#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "orchestrator/strategies/lattice.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

/// The walk starts from the best of this many random points, or of a quarter of a small budget.
constexpr std::uint64_t annealing_opening = 8;
/// A temperature is the relative loss of time that is accepted with a probability of 1/e.
constexpr double hottest = 0.07;
constexpr double coldest = 0.02;
/// A cooling lasts long enough to look around this many times. Then the walker is reheated.
constexpr std::uint64_t neighbourhoods_per_cooling = 3;

class AnnealingSearch final : public Strategy {
 public:
  explicit AnnealingSearch(const SearchContext& context)
      : m_trials(context.trials),
        m_lattice(context.space),
        m_dice(context.seed),
        m_order(context.space.size(), m_dice.bits()),
        m_opening(std::min(annealing_opening, context.budget.value_or(context.space.size()) / 4)),
        m_cooling_length(std::min(neighbourhoods_per_cooling * m_lattice.neighbourhood_size(),
                                  context.budget.value_or(context.space.size()))) {}

  std::optional<PointIndex> ask() override {
    if (m_current && m_trials.taken() >= m_opening) {
      if (const std::optional<PointIndex> move =
              m_lattice.untaken_near(m_lattice.place_of(m_current->point), m_trials, m_dice)) {
        m_moves.insert(*move);
        return move;
      }
    }
    return m_order.next_untaken(m_trials);
  }

  void tell(const Trial& trial) override {
    // Only its own moves can lead uphill, so a resumed walk starts from the best so far.
    const bool is_move = m_moves.erase(trial.point) > 0;
    if (trial.cost &&
        (!m_current || trial.cost <= m_current->cost || (is_move && accepts_worse(*trial.cost)))) {
      m_current = trial;
    }
  }

 private:
  [[nodiscard]] bool accepts_worse(double cost) {
    const double loss = cost / *m_current->cost - 1;
    return m_dice.chance(std::exp(-loss / temperature()));
  }

  [[nodiscard]] double temperature() const {
    const double progress = static_cast<double>(m_trials.results().size() % m_cooling_length) /
                            static_cast<double>(m_cooling_length);
    return hottest * std::pow(coldest / hottest, progress);
  }

  const Trials& m_trials;
  Lattice m_lattice;
  Dice m_dice;
  RandomOrder m_order;
  std::uint64_t m_opening;
  /// In results.
  std::uint64_t m_cooling_length;
  /// Never a failure.
  std::optional<Trial> m_current;
  /// Those in flight.
  std::unordered_set<PointIndex> m_moves;
};

}  // namespace

StrategyType annealing_search() { return {"annealing", from_context<AnnealingSearch>}; }

}  // namespace portune::orchestrator
