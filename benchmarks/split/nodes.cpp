// Chosen numbers of nodes against the best. Each number runs with the pilot's split for it.
#include <fmt/format.h>

#include <algorithm>

#include "benchmarks/split/case.hpp"
#include "benchmarks/split/oracle.hpp"
#include "core/support/statistics.hpp"
#include "orchestrator/split/playoff.hpp"

namespace portune::benchmarks {

using namespace orchestrator;

Ratios compare_nodes(Case& subject) {
  const SplitPlan& plan = subject.plan();
  const std::size_t laps = subject.settings().laps;
  std::vector<Split> splits;
  std::vector<bool> overlaps;
  for (std::size_t nodes = 1; nodes <= plan.best.split.time_by_nodes_ms.size(); ++nodes) {
    splits.push_back(propose(plan.outlook, subject.members(), nodes).split.shares);
    overlaps.push_back(plan.open->overlap_pays(splits.back()));
  }
  const auto time_ms = [&](std::size_t i) {
    return subject.run(splits[i], overlaps[i]).wall.count();
  };
  const auto times = race(splits.size(), laps, time_ms);
  for (std::size_t i = 0; i < splits.size(); ++i) {
    fmt::print("  {} nodes  {:8.2f} ms{}\n", i + 1, median(times[i]),
               overlaps[i] ? ", overlapped" : "");
  }
  const auto best = static_cast<std::size_t>(
      std::ranges::min_element(times, {}, [](auto& all) { return median(all); }) - times.begin());
  std::map<std::size_t, double> by_count = {{best, 1}};
  Ratios ratios;
  const auto judge = [&](const std::string& name, const balance::Solution& split) {
    const std::size_t chosen = split.nodes - 1;
    if (!by_count.contains(chosen)) {
      const auto again =
          race(2, laps, [&](std::size_t i) { return time_ms(i == 0 ? chosen : best); });
      // If the chosen count now wins it is the best, which must not make up for a miss elsewhere.
      by_count[chosen] = std::max(ratio_of(again[0], again[1]), 1.0);
    }
    ratios[name] = by_count[chosen];
    std::vector<double> expected = split.time_by_nodes_ms;
    std::ranges::transform(expected, expected.begin(),
                           [&](double ms) { return subject.sampled_ms(ms); });
    fmt::print("  {:<15}chose {}, best {}: {:+.1f}%; predicted {:.2f}\n", name, chosen + 1,
               best + 1, 100 * (by_count[chosen] - 1), fmt::join(expected, ", "));
  };
  const std::vector<Route> routes = subject.routes();
  for (const auto& [name, outlook] : routes) {
    judge(name, propose(outlook, subject.members()).split);
  }
  const Outlook& first = routes.front().outlook;
  const Proposal favourite = propose(first, subject.members());
  judge("played off", play_off(*plan.open, first, subject.members(), favourite, ignore_note).split);
  const balance::Link& link = plan.outlook.machine.network.between_nodes;
  fmt::print("  link {:.1f} us, {:.2f} GB/s\n", 1000 * link.latency_ms, link.bandwidth_gb_s);
  subject.print_parts(splits.back(), overlaps.back());
  return ratios;
}

}  // namespace portune::benchmarks
