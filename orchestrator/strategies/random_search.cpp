#include <unordered_map>

#include "orchestrator/strategies/strategy.hpp"
#include "portune/random.hpp"

namespace portune::orchestrator {
namespace {

/// Uniform and without repeats: a Fisher-Yates shuffle that stores only the entries it has moved.
class RandomSearch final : public Strategy {
 public:
  RandomSearch(std::uint64_t size, std::uint64_t seed) : m_left(size), m_seed(seed) {}

  std::optional<PointIndex> ask() override {
    if (m_left == 0) {
      return std::nullopt;
    }
    const std::uint64_t place = draw_below(m_left);
    const PointIndex point = at(place);
    m_moved[place] = at(--m_left);
    m_moved.erase(m_left);
    return point;
  }

 private:
  [[nodiscard]] PointIndex at(std::uint64_t place) const {
    const auto moved = m_moved.find(place);
    return moved != m_moved.end() ? moved->second : place;
  }

  std::uint64_t draw_below(std::uint64_t bound) {
    // 2^64 mod bound: the draws that would favour small results.
    const std::uint64_t surplus = -bound % bound;
    std::uint64_t bits = random_bits(m_seed, m_draws++);
    while (bits < surplus) {
      bits = random_bits(m_seed, m_draws++);
    }
    return bits % bound;
  }

  std::uint64_t m_left;
  std::uint64_t m_seed;
  std::uint64_t m_draws = 0;
  std::unordered_map<std::uint64_t, PointIndex> m_moved;
};

}  // namespace

std::unique_ptr<Strategy> random_search(const Space& space, std::uint64_t seed) {
  return std::make_unique<RandomSearch>(space.size(), seed);
}

}  // namespace portune::orchestrator
