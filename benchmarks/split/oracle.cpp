#include "benchmarks/split/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "core/support/statistics.hpp"
#include "orchestrator/split/shape.hpp"

namespace portune::benchmarks {
namespace {

/// Of the smaller of two parts, whose time a trade changes the more.
constexpr std::array trades = {0.05, 0.12, 0.25};

struct Heat {
  std::size_t laps = 0;
  std::size_t survivors = 0;
};
constexpr std::array heats = {Heat{2, 14}, Heat{2, 8}, Heat{3, 4}, Heat{6, 1}};

std::int64_t extent_of(const Split& split) {
  return std::accumulate(split.begin(), split.end(), std::int64_t{0});
}

std::set<Split> around(const Split& centre) {
  std::set<Split> splits = {centre};
  for (std::size_t from = 0; from < centre.size(); ++from) {
    for (std::size_t to = 0; to < centre.size(); ++to) {
      const auto smaller = static_cast<double>(std::min(centre[from], centre[to]));
      for (std::int64_t least = 1; const double fraction : trades) {
        const std::int64_t slices = std::min(
            centre[from], std::max<std::int64_t>(least++, std::llround(fraction * smaller)));
        Split other = centre;
        other[from] -= slices;
        other[to] += slices;
        splits.insert(other);
      }
    }
  }
  return splits;
}

}  // namespace

std::vector<std::vector<double>> race(std::size_t entrants, std::size_t laps,
                                      const std::function<double(std::size_t)>& time_ms) {
  std::vector<std::vector<double>> times(entrants);
  std::vector<std::size_t> order(entrants);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 generator(entrants + laps);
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

Split evened_out(const Timer& run, Split split) {
  for (const int runs : {1, 2, 3}) {
    std::vector<double> busy_ms(split.size());
    for (int repeat = 0; repeat < runs; ++repeat) {
      const orchestrator::RunReport report = run(split);
      for (std::size_t i = 0; i < split.size(); ++i) {
        busy_ms[i] += (report.parts[i].computing + report.parts[i].transferring).count();
      }
    }
    std::vector<double> speeds(split.size());
    for (std::size_t i = 0; i < split.size(); ++i) {
      speeds[i] = split[i] > 0 ? static_cast<double>(split[i]) / busy_ms[i] : 0;
    }
    split = orchestrator::shares_by_weight(speeds, extent_of(split));
  }
  return split;
}

Sweep sweep_splits(const Timer& run, std::span<const Split> seeds) {
  Split even = evened_out(run, seeds.front());
  std::set<Split> all = around(even);
  // A part may cost the others more than it brings.
  while (std::ranges::count(even, 0) + 2 < std::ssize(even)) {
    const std::int64_t extent = extent_of(even);
    *std::ranges::min_element(
        even, {}, [&](std::int64_t slices) { return slices > 0 ? slices : extent; }) = 0;
    even = evened_out(
        run, orchestrator::shares_by_weight(std::vector<double>(even.begin(), even.end()), extent));
    all.insert(even);
  }
  all.insert(seeds.begin(), seeds.end());
  std::vector<Split> field(all.begin(), all.end());
  // All that are left have run in the same laps, so their times compare.
  std::map<Split, std::vector<double>> times;
  for (const Heat& heat : heats) {
    race(field.size(), heat.laps,
         [&](std::size_t i) { return times[field[i]].emplace_back(run(field[i]).wall.count()); });
    std::ranges::sort(field, {}, [&](const Split& split) { return median(times.at(split)); });
    field.resize(std::min(field.size(), heat.survivors));
  }
  return {field.front(), all.size()};
}

}  // namespace portune::benchmarks
