#include "analysis/balance/omission.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "portune/launch.hpp"

namespace portune::analysis::balance {
namespace {

/// A device that could take less than this fraction of a mean share would gain next to nothing.
constexpr double needless_fraction = 0.02;

/// Weighs the smallest share that `outsider` could have, beside the first member.
Omission omission_of(const Job& job, const Machine& machine, const Members& members, double job_ms,
                     std::size_t outsider) {
  const Members pair{outsider, members.front()};
  const Part part(job, machine, {pair, count_nodes(machine, pair)}, 0);
  if (part.most_units() < part.fewest_units()) {
    return Omission::memory;
  }
  const std::int64_t units = groups_for(job.extent, job.granularity);
  if (part.fewest_units() > units / (std::ssize(members) + 1)) {
    return Omission::slices;
  }
  const PartEstimate least = part.estimate(part.slices_in(part.fewest_units()));
  if (least.busy_ms() >= job_ms) {
    const std::array<std::pair<double, Omission>, 4> causes{
        {{least.compute_ms, Omission::speed},
         {least.launch_ms, Omission::launches},
         {least.transfer_ms, Omission::transfers},
         {least.exchange_ms, Omission::exchanges}}};
    return std::ranges::max(causes).second;
  }
  const double mean_units = static_cast<double>(units) / static_cast<double>(members.size());
  const auto could_take = static_cast<double>(part.units_within(Stage::both, job_ms));
  return least.exchange_ms > 0 && could_take > needless_fraction * mean_units ? Omission::exchanges
                                                                              : Omission::needless;
}

}  // namespace

std::string_view to_text(Omission omission) {
  static constexpr std::array<std::string_view, 10> clauses = {
      "it takes part",
      "its memory cannot hold the smallest share",
      "the job has too few slices for another part",
      "its launches would hold up the others",
      "copying to it and back would hold up the others",
      "it is too slow for even the smallest share",
      "exchanging with it would cost more than it saves",
      "it would gain next to nothing",
      "the number of nodes is fixed",
      "short runs were faster without its node"};
  return clauses.at(static_cast<std::size_t>(omission));
}

std::vector<Omission> explain_omissions(const Job& job, const Machine& machine,
                                        const Division& division, bool is_node_count_fixed) {
  const Members members = members_of(division.shares);
  std::set<std::uint32_t> nodes;
  for (const std::size_t member : members) {
    nodes.insert(machine.participants[member].node);
  }
  std::vector<Omission> omissions(division.shares.size(), Omission::none);
  for (std::size_t i = 0; i < omissions.size(); ++i) {
    if (division.shares[i] == 0) {
      const bool is_shut_out = is_node_count_fixed && !nodes.contains(machine.participants[i].node);
      omissions[i] = is_shut_out ? Omission::node_count
                                 : omission_of(job, machine, members, division.time_ms, i);
    }
  }
  return omissions;
}

}  // namespace portune::analysis::balance
