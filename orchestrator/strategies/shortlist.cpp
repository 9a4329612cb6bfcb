#include "orchestrator/strategies/shortlist.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <unordered_set>
#include <utility>

namespace portune::orchestrator {
namespace {

/// The points that have been scored, each once.
class Pool {
 public:
  Pool(const Trials& trials, const Scorer& scorer) : m_trials(trials), m_scorer(scorer) {}

  void offer(std::vector<PointIndex> points) {
    std::erase_if(points, [&](PointIndex point) {
      return m_trials.is_taken(point) || !m_seen.insert(point).second;
    });
    m_effort += points.size();
    const std::vector<double> scores = m_scorer(points);
    for (std::size_t index = 0; index < points.size(); ++index) {
      m_scored.push_back({scores[index], points[index]});
      m_unvisited.push(m_scored.back());
    }
  }

  void offer_neighbours(std::span<const PointIndex> points, const Lattice& lattice, Dice& dice) {
    // Looking a point up costs much less than scoring it, but may be all that a sparse space
    // allows.
    constexpr std::size_t lookups_per_score = 6;
    m_effort += 1 + points.size() * lattice.neighbourhood_size() / lookups_per_score;
    std::vector<PointIndex> neighbours;
    for (const PointIndex point : points) {
      std::ranges::copy(lattice.neighbours(point, dice), std::back_inserter(neighbours));
    }
    offer(std::move(neighbours));
  }

  /// The best points that it has not given before. A model scores a few neighbourhoods at once in
  /// little more time than one.
  [[nodiscard]] std::vector<PointIndex> visit() {
    constexpr std::size_t points_per_visit = 3;
    std::vector<PointIndex> points;
    for (; points.size() < points_per_visit && !m_unvisited.empty(); m_unvisited.pop()) {
      points.push_back(m_unvisited.top().point);
    }
    return points;
  }

  [[nodiscard]] std::size_t effort() const { return m_effort; }
  [[nodiscard]] std::vector<ScoredPoint> scored() && { return std::move(m_scored); }

 private:
  const Trials& m_trials;
  const Scorer& m_scorer;
  std::unordered_set<PointIndex> m_seen;
  std::vector<ScoredPoint> m_scored;
  std::priority_queue<ScoredPoint, std::vector<ScoredPoint>, std::greater<>> m_unvisited;
  std::size_t m_effort = 0;
};

}  // namespace

std::vector<ScoredPoint> shortlist(const Lattice& lattice, const Trials& trials, const Leads& leads,
                                   const Scorer& scorer, std::size_t effort, Dice& dice) {
  const std::uint64_t size = lattice.space().size();
  Pool pool(trials, scorer);
  if (size <= effort) {
    std::vector<PointIndex> all(size);
    std::iota(all.begin(), all.end(), 0);
    pool.offer(std::move(all));
  } else {
    std::vector<PointIndex> sample(effort / 3);
    std::ranges::generate(sample, [&] { return dice.below(size); });
    std::ranges::copy(leads.points, std::back_inserter(sample));
    pool.offer(std::move(sample));
    pool.offer_neighbours(leads.starts, lattice, dice);
    for (auto best = pool.visit(); !best.empty() && pool.effort() < effort; best = pool.visit()) {
      pool.offer_neighbours(best, lattice, dice);
    }
  }
  // Trees give many points one score, and their numbers would favour a corner of the space.
  std::vector<ScoredPoint> scored = std::move(pool).scored();
  dice.shuffle(scored);
  std::ranges::stable_sort(scored, {}, &ScoredPoint::score);
  return scored;
}

}  // namespace portune::orchestrator
