#include "analysis/balance/challenger.hpp"

#include <algorithm>
#include <functional>

#include "analysis/balance/crowding.hpp"

namespace portune::analysis::balance {
namespace {

std::vector<Members> nearby_companies(const Machine& machine, const Shares& shares, bool may_grow) {
  Members by_share = members_of(shares);
  std::ranges::stable_sort(by_share, std::greater(), [&](std::size_t i) { return shares[i]; });
  std::vector<Members> companies;
  for (const std::size_t count : {by_share.size() - 1, by_share.size() / 2, std::size_t{1}}) {
    if (count > 0 && count < by_share.size()) {
      companies.emplace_back(by_share).resize(count);
    }
  }
  Members idle;
  for (std::size_t i = 0; may_grow && i < shares.size(); ++i) {
    if (shares[i] == 0) {
      idle.push_back(i);
    }
  }
  if (!idle.empty()) {
    companies.emplace_back(by_share).push_back(std::ranges::min(
        idle, {}, [&](std::size_t i) { return machine.participants[i].costs.slice_ms; }));
  }
  std::ranges::for_each(companies, std::ranges::sort);
  return companies;
}

/// At best, those that stay take over all that a rival drew from their processor.
Machine hoped_for(Machine machine, const Members& present, const Members& next) {
  const std::vector<double> before = busy_cores(machine, present);
  const std::vector<double> after = busy_cores(machine, next);
  for (const std::size_t i : next) {
    machine.participants[i].costs.slice_ms *= after[i] < before[i] ? after[i] / before[i] : 1;
  }
  return machine;
}

}  // namespace

std::optional<Division> next_challenger(const Job& job, const Machine& machine,
                                        const Shares& shares, const std::set<Members>& tried,
                                        double time_to_beat_ms, bool may_grow) {
  for (const Members& company : nearby_companies(machine, shares, may_grow)) {
    if (tried.contains(company)) {
      continue;
    }
    std::optional<Division> hope =
        divide(job, hoped_for(machine, members_of(shares), company), company);
    if (hope && hope->time_ms < time_to_beat_ms) {
      return hope;
    }
  }
  return std::nullopt;
}

}  // namespace portune::analysis::balance
