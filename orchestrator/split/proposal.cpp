#include "orchestrator/split/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace portune::orchestrator {
namespace {

std::optional<Alternative> alternative_of(balance::Shares shares, const Outlook& outlook,
                                          std::span<const SquadMember> members) {
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] > most_share(members[i])) {
      return std::nullopt;
    }
  }
  const balance::Job hiding = overlapped(outlook.job, members.front().outline);
  const double time_ms = std::min(estimate(outlook.job, outlook.machine, shares).time_ms,
                                  estimate(hiding, outlook.machine, shares).time_ms);
  return Alternative{std::move(shares), time_ms};
}

}  // namespace

Proposal propose(const Outlook& outlook, std::span<const SquadMember> members,
                 std::optional<std::size_t> nodes) {
  Proposal best{outlook.job, best_split(outlook.job, outlook.machine, nodes)};
  const balance::Job hiding = overlapped(outlook.job, members.front().outline);
  if (std::ranges::none_of(hiding.exchanges, &balance::Exchange::overlaps)) {
    return best;
  }
  Proposal other{hiding, best_split(hiding, outlook.machine, nodes)};
  if (other.split.estimate.time_ms < best.split.estimate.time_ms) {
    std::swap(best, other);
  }
  std::vector<double>& times = best.split.time_by_nodes_ms;
  std::ranges::transform(times, other.split.time_by_nodes_ms, times.begin(),
                         [](double first, double second) { return std::fmin(first, second); });
  return best;
}

std::optional<Alternative> equal_split(const Outlook& outlook,
                                       std::span<const SquadMember> members) {
  if (outlook.job.extent < std::ssize(members)) {
    return std::nullopt;
  }
  return alternative_of(shares_by_weight(std::vector(members.size(), 1.0), outlook.job.extent),
                        outlook, members);
}

std::optional<Alternative> best_single_device(const Outlook& outlook,
                                              std::span<const SquadMember> members) {
  std::optional<Alternative> best;
  for (std::size_t i = 0; i < members.size(); ++i) {
    balance::Shares shares(members.size());
    shares[i] = outlook.job.extent;
    if (auto single = alternative_of(std::move(shares), outlook, members);
        single && (!best || single->time_ms < best->time_ms)) {
      best = std::move(single);
    }
  }
  return best;
}

}  // namespace portune::orchestrator
