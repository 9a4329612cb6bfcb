#include "orchestrator/split/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Above this, each number of nodes is not solved for by itself.
constexpr std::size_t most_nodes_reviewed = 16;
/// As the solver, more devices must gain a little.
constexpr double least_gain_of_more = 0.007;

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
  for (const balance::Members& company : likely_companies(job, all_at_work, split, nodes)) {
    const balance::Machine machine = crowded(outlook.machine, members, outlook.crowding, company);
    const std::optional<balance::Division> division = divide(job, machine, company);
    if (!division) {
      continue;
    }
    const std::size_t count = count_nodes(machine, company);
    double& least_ms = split.time_by_nodes_ms[count - 1];
    least_ms = std::fmin(least_ms, division->time_ms);
    const bool has_more = company.size() > balance::members_of(split.shares).size();
    if (nodes.value_or(count) == count &&
        division->time_ms < split.estimate.time_ms * (has_more ? 1 - least_gain_of_more : 1)) {
      split.shares = division->shares;
      split.estimate = estimate(job, machine, split.shares);
      split.omissions = explain_omissions(job, machine, *division, nodes.has_value());
      split.nodes = count;
    }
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
