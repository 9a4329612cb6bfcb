#include "orchestrator/split/playoff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/balance/duel.hpp"

namespace portune::orchestrator {
namespace {

using balance::Duel;

/// What waking threads and waiting for the unluckiest part may add to a step, unforeseen. Counts
/// whose steps differ by less are too close to call, as are those within the fraction.
constexpr double unforeseen_step_ms = 0.3;
constexpr double unforeseen_fraction = 0.15;
constexpr double heat_ms = 8;
constexpr std::int64_t fewest_heat_steps = 3;
constexpr double playoff_ms = 500;
constexpr double playoff_fraction = 0.02;

struct Contender {
  Proposal proposal;
  bool overlaps = false;
};

/// The likelier come first.
std::vector<std::size_t> close_counts(const Proposal& favourite) {
  const std::vector<double>& times_ms = favourite.split.time_by_nodes_ms;
  const double limit_ms = favourite.split.estimate.time_ms * (1 + unforeseen_fraction) +
                          unforeseen_step_ms * static_cast<double>(favourite.job.steps);
  std::vector<std::size_t> counts;
  for (std::size_t count = 1; count <= times_ms.size(); ++count) {
    if (count != favourite.split.nodes && times_ms[count - 1] < limit_ms) {
      counts.push_back(count);
    }
  }
  // One node exchanges nothing, so what is unforeseen favours it most.
  std::ranges::sort(counts, {},
                    [&](std::size_t count) { return count > 1 ? times_ms[count - 1] : 0; });
  return counts;
}

/// Of the whole job, at the pace of its first `steps`. Transfers are as predicted.
double timed_ms(SplitJob& open, const Contender& contender, std::int64_t steps) {
  const auto& [job, split] = contender.proposal;
  const RunReport report = open.run(split.shares, {.steps = steps, .overlap = contender.overlaps});
  return report.wall.count() * static_cast<double>(job.steps) / static_cast<double>(steps) +
         std::ranges::max(split.estimate.parts, {}, &balance::PartEstimate::transfer_ms)
             .transfer_ms;
}

}  // namespace

Proposal play_off(SplitJob& open, const Outlook& outlook, std::span<const SquadMember> members,
                  const Proposal& favourite, const Notify& note) {
  const double job_ms = favourite.split.estimate.time_ms;
  const std::int64_t steps = std::max<std::int64_t>(
      fewest_heat_steps, std::llround(heat_ms / job_ms * static_cast<double>(outlook.job.steps)));
  const std::vector<std::size_t> counts = close_counts(favourite);
  if (counts.empty() || outlook.job.exchanges.empty() || 4 * steps > outlook.job.steps) {
    return favourite;
  }
  const auto enter = [&](const Proposal& proposal) {
    return Contender{proposal, open.overlap_pays(proposal.split.shares)};
  };
  Contender holder = enter(favourite);
  // The first run compiles, which is due anyway.
  open.run(favourite.split.shares, {.steps = 1});
  const Stopwatch watch;
  const Milliseconds limit(std::max(playoff_ms, playoff_fraction * job_ms));
  for (auto count = counts.begin(); count != counts.end() && watch.elapsed() < limit; ++count) {
    const Contender challenger = enter(propose(outlook, members, *count));
    Duel duel;
    while (!duel.winner()) {
      duel.add(timed_ms(open, duel.turn() == Duel::Side::holder ? holder : challenger, steps));
    }
    if (duel.winner() == Duel::Side::challenger) {
      note(fmt::format("in short runs, {} node(s) took {:.2f} times as long as {}", *count,
                       duel.ratio(), holder.proposal.split.nodes));
      holder = challenger;
    }
  }
  std::ranges::replace(holder.proposal.split.omissions, balance::Omission::node_count,
                       balance::Omission::outrun);
  return holder.proposal;
}

}  // namespace portune::orchestrator
