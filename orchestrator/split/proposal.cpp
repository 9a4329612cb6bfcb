#include "orchestrator/split/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Above this, each number of nodes is not solved for by itself.
constexpr std::size_t most_nodes_reviewed = 16;

/// As in the solver, twice the devices must gain 0.7%.
double weighed_ms(double time_ms, const balance::Members& company) {
  return time_ms * std::pow(static_cast<double>(company.size()), 0.01);
}

/// Who might do best together once crowding is counted: it only ever favours fewer.
std::set<balance::Members> likely_companies(const balance::Job& job,
                                            const balance::Machine& machine,
                                            const balance::Split& split,
                                            std::optional<std::size_t> nodes) {
  const balance::Members chosen = balance::members_of(split.shares);
  std::set<balance::Members> companies = {chosen};
  for (const std::size_t member : chosen) {
    balance::Members others = chosen;
    std::erase(others, member);
    companies.insert({others, {member}});
  }
  companies.erase(balance::Members());
  const std::vector<double>& times = split.time_by_nodes_ms;
  for (std::size_t count = 1; !nodes && count <= std::min(times.size(), most_nodes_reviewed);
       ++count) {
    if (!std::isnan(times[count - 1])) {
      companies.insert(balance::members_of(best_split(job, machine, count).shares));
    }
  }
  return companies;
}

balance::Split solve(const balance::Job& job, const Outlook& outlook,
                     std::span<const SquadMember> members, std::optional<std::size_t> nodes) {
  const balance::Machine all_at_work =
      outlook.machine_for(members, balance::Shares(members.size(), 1));
  balance::Split split = best_split(job, all_at_work, nodes);
  if (outlook.crowding.empty()) {
    return split;
  }
  // From here on, each company has the costs that it brings about.
  std::vector<double> least_ms(split.time_by_nodes_ms.size(), unmeasured);
  double best = HUGE_VAL;
  for (const balance::Members& company : likely_companies(job, all_at_work, split, nodes)) {
    const balance::Machine machine = crowded(outlook.machine, members, outlook.crowding, company);
    const std::optional<balance::Division> division =
        divide(job, with_margins(machine, margins_of(members, outlook.crowding, company)), company);
    if (!division) {
      continue;
    }
    const balance::Estimate expected = estimate(job, machine, division->shares);
    const std::size_t count = count_nodes(machine, company);
    least_ms[count - 1] = std::fmin(least_ms[count - 1], expected.time_ms);
    if (nodes.value_or(count) == count && weighed_ms(expected.time_ms, company) < best) {
      best = weighed_ms(expected.time_ms, company);
      split.shares = division->shares;
      split.estimate = expected;
      split.omissions = explain_omissions(job, machine, *division, nodes.has_value());
      split.nodes = count;
    }
  }
  for (std::size_t i = 0; i < least_ms.size(); ++i) {
    split.time_by_nodes_ms[i] = std::isnan(least_ms[i]) ? split.time_by_nodes_ms[i] : least_ms[i];
  }
  return split;
}

std::optional<Alternative> alternative_of(balance::Shares shares, const Outlook& outlook,
                                          std::span<const SquadMember> members) {
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] > most_share(members[i])) {
      return std::nullopt;
    }
  }
  const balance::Machine machine = outlook.machine_for(members, shares);
  const balance::Job hiding = overlapped(outlook.job, members.front().outline);
  const double time_ms = std::min(estimate(outlook.job, machine, shares).time_ms,
                                  estimate(hiding, machine, shares).time_ms);
  return Alternative{std::move(shares), time_ms};
}

}  // namespace

Proposal propose(const Outlook& outlook, std::span<const SquadMember> members,
                 std::optional<std::size_t> nodes) {
  Proposal best{outlook.job, solve(outlook.job, outlook, members, nodes)};
  const balance::Job hiding = overlapped(outlook.job, members.front().outline);
  if (std::ranges::none_of(hiding.exchanges, &balance::Exchange::overlaps)) {
    return best;
  }
  Proposal other{hiding, solve(hiding, outlook, members, nodes)};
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
