#include "benchmarks/split/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "core/statistics.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::benchmarks {
namespace {

/// Of the smaller of two parts, whose time a trade changes the more.
constexpr std::array trades = {0.16, 0.08, 0.04, 0.02};
constexpr std::size_t finalists = 5;
constexpr std::size_t laps_of_finalists = 5;

class Sweeper {
 public:
  Sweeper(const Timer& run, std::int64_t tile) : m_run(run), m_tile(tile) {}

  /// A split that is near the best so far is timed again, since one time may be lucky.
  void visit(const Split& split) {
    if (m_times.contains(split)) {
      return;
    }
    const double best_ms = m_times.empty() ? 0 : median(m_times.at(ranking().front()));
    std::vector<double>& times = m_times[split];
    do {
      times.push_back(m_run(split).wall.count());
    } while (times.size() < 3 && std::ranges::min(times) < 1.03 * best_ms);
  }

  /// Towards equal computing times, which finds the neighbourhood without any prediction.
  void even_out(Split split) {
    for (int round = 0; round < 4; ++round) {
      const orchestrator::RunReport report = m_run(split);
      std::vector<double> speeds;
      for (std::size_t i = 0; i < split.size(); ++i) {
        const Milliseconds busy = report.parts[i].computing + report.parts[i].transferring;
        speeds.push_back(split[i] > 0 ? static_cast<double>(split[i]) / busy.count() : 0);
      }
      split = orchestrator::shares_by_weight(speeds, extent_of(split));
      if (round > 0) {
        visit(split);
      }
    }
  }

  void trade(double fraction) {
    const Split centre = ranking().front();
    for (std::size_t from = 0; from < centre.size(); ++from) {
      for (std::size_t to = 0; to < centre.size(); ++to) {
        const std::int64_t smaller =
            std::max(std::min(centre[from], centre[to]), extent_of(centre) / 16);
        const std::int64_t slices =
            std::max<std::int64_t>(m_tile, std::llround(fraction * static_cast<double>(smaller)));
        if (from != to && centre[from] > 0) {
          Split other = centre;
          other[from] -= std::min(slices, centre[from]);
          other[to] += centre[from] - other[from];
          visit(other);
        }
      }
    }
  }

  [[nodiscard]] Sweep finish() const {
    std::vector<Split> best = ranking();
    best.resize(std::min(best.size(), finalists));
    const auto times = race(best.size(), laps_of_finalists,
                            [&](std::size_t i) { return m_run(best[i]).wall.count(); });
    const auto winner = std::ranges::min_element(times, {}, [](auto& all) { return median(all); });
    return {best[static_cast<std::size_t>(winner - times.begin())], m_times.size()};
  }

 private:
  static std::int64_t extent_of(const Split& split) {
    return std::accumulate(split.begin(), split.end(), std::int64_t{0});
  }

  [[nodiscard]] std::vector<Split> ranking() const {
    std::vector<Split> splits;
    for (const auto& [split, times] : m_times) {
      splits.push_back(split);
    }
    std::ranges::sort(splits, {}, [&](const Split& split) { return median(m_times.at(split)); });
    return splits;
  }

  const Timer& m_run;
  std::int64_t m_tile;
  std::map<Split, std::vector<double>> m_times;
};

}  // namespace

std::vector<std::vector<double>> race(std::size_t entrants, std::size_t laps,
                                      const std::function<double(std::size_t)>& time_ms) {
  std::vector<std::vector<double>> times(entrants);
  std::vector<std::size_t> order(entrants);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 generator(1);
  for (std::size_t lap = 0; lap < laps; ++lap) {
    std::ranges::shuffle(order, generator);
    for (const std::size_t entrant : order) {
      times[entrant].push_back(time_ms(entrant));
    }
  }
  return times;
}

double ratio_of(std::span<const double> first, std::span<const double> second) {
  std::vector<double> ratios(first.size());
  std::ranges::transform(first, second, ratios.begin(), std::divides());
  return median(ratios);
}

Sweep sweep_splits(const Timer& run, std::span<const Split> seeds, std::int64_t tile) {
  Sweeper sweeper(run, tile);
  for (const Split& seed : seeds) {
    sweeper.visit(seed);
  }
  sweeper.even_out(seeds.front());
  for (const double fraction : trades) {
    sweeper.trade(fraction);
  }
  return sweeper.finish();
}

}  // namespace portune::benchmarks
