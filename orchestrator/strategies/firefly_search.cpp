// The firefly algorithm in its discrete form. Each firefly in turn is drawn toward every brighter
// one, less so from afar, and strays at random. Attraction is the chance of adopting each of the
// other's values: a value halfway between two good ones is seldom good.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <unordered_map>

#include "orchestrator/strategies/lattice.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

/// A swarm starts on the brightest of this many random points.
constexpr std::uint64_t swarm_opening = 10;
constexpr std::size_t swarm_size = 6;
/// Gamma: how fast attraction fades with the square of the distance, which is 1 at most.
constexpr double absorption = 1;
/// Alpha: the chance of a random step after the attraction.
constexpr double stray_chance = 0.5;
/// A swarm scatters when it has looked around this many times and found nothing brighter.
constexpr std::size_t neighbourhoods_of_patience = 2;

/// The share of the axes on which they differ.
double squared_distance(const Lattice::Place& from, const Lattice::Place& to) {
  return std::inner_product(from.begin(), from.end(), to.begin(), 0.0, std::plus(),
                            std::not_equal_to()) /
         static_cast<double>(from.size());
}

class FireflySearch final : public Strategy {
 public:
  explicit FireflySearch(const SearchContext& context)
      : m_trials(context.trials),
        m_lattice(context.space),
        m_dice(context.seed),
        m_order(context.space.size(), m_dice.bits()) {}

  std::optional<PointIndex> ask() override {
    if (has_stalled()) {
      scatter();
    }
    if (!m_swarm.empty() && m_trials.taken() >= m_opening_end) {
      const std::size_t firefly = m_turns++ % m_swarm.size();
      if (const std::optional<PointIndex> point =
              m_lattice.untaken_near(destination_of(m_swarm[firefly]), m_trials, m_dice)) {
        m_flights.emplace(*point, firefly);
        return point;
      }
      ++m_fruitless_flights;
    }
    return m_order.next_untaken(m_trials);
  }

  void tell(const Trial& trial) override {
    const bool is_abandoned = m_abandoned.erase(trial.point) > 0;
    const auto flight = m_flights.extract(trial.point);
    m_fruitless_flights += flight ? 1U : 0U;
    if (!trial.cost || (is_abandoned && trial.point != m_trials.best()->point)) {
      return;
    }
    if (std::ranges::all_of(m_swarm, [&](const Trial& other) { return trial.cost < other.cost; })) {
      m_fruitless_flights = 0;
    }
    if (!flight && m_swarm.size() < swarm_size) {
      m_swarm.push_back(trial);
      return;
    }
    // A result that no firefly flew to is offered to the dimmest.
    Trial& firefly =
        flight ? m_swarm[flight.mapped()] : *std::ranges::max_element(m_swarm, {}, &Trial::cost);
    if (trial.cost <= firefly.cost) {
      firefly = trial;
    }
  }

 private:
  [[nodiscard]] Lattice::Place destination_of(const Trial& firefly) {
    std::vector<Trial> brighter = m_swarm;
    std::erase_if(brighter, [&](const Trial& other) { return other.cost >= firefly.cost; });
    // The brightest has the last word.
    std::ranges::stable_sort(brighter, std::greater(), &Trial::cost);

    Lattice::Place place = m_lattice.place_of(firefly.point);
    for (const Trial& other : brighter) {
      const Lattice::Place light = m_lattice.place_of(other.point);
      const double attraction = std::exp(-absorption * squared_distance(place, light));
      for (std::size_t axis = 0; axis < place.size(); ++axis) {
        if (m_dice.chance(attraction)) {
          place[axis] = light[axis];
        }
      }
    }
    if (m_dice.chance(stray_chance)) {
      m_lattice.nudge(place, m_dice);
    }
    return place;
  }

  [[nodiscard]] bool has_stalled() const {
    // After a gain, as many flights as are in the air land without having known of it.
    return m_fruitless_flights >
           neighbourhoods_of_patience * m_lattice.neighbourhood_size() + m_flights.size();
  }

  void scatter() {
    m_swarm.clear();
    m_flights.clear();
    m_abandoned = m_trials.in_flight();
    m_fruitless_flights = 0;
    m_opening_end = m_trials.taken() + swarm_opening;
  }

  const Trials& m_trials;
  Lattice m_lattice;
  Dice m_dice;
  RandomOrder m_order;
  /// Each firefly rests on the brightest point that it has reached.
  std::vector<Trial> m_swarm;
  std::size_t m_turns = 0;
  /// Which firefly is bound for each point. One may have several flights in the air.
  std::unordered_map<PointIndex, std::size_t> m_flights;
  /// In flight for a swarm that has scattered. They would only lure the next one back.
  std::set<PointIndex> m_abandoned;
  std::size_t m_fruitless_flights = 0;
  /// Points are random until this many are taken.
  std::uint64_t m_opening_end = swarm_opening;
};

}  // namespace

StrategyType firefly_search() { return {"firefly", from_context<FireflySearch>}; }

}  // namespace portune::orchestrator
