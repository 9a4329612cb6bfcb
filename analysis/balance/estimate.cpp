#include "analysis/balance/estimate.hpp"

#include <algorithm>

#include "analysis/balance/crowding.hpp"

namespace portune::analysis::balance {

Estimate estimate(const Job& job, const Machine& machine, const Shares& shares) {
  const Members members = members_of(shares);
  const Machine at_work = crowded(machine, members);
  const Company company{members, count_nodes(machine, members), shares};
  Estimate whole{.parts = std::vector<PartEstimate>(shares.size())};
  double opening_ms = 0;
  double loop_ms = 0;
  for (std::size_t position = 0; position < members.size(); ++position) {
    const Part part(job, at_work, company, position);
    const std::int64_t slices = shares[members[position]];
    whole.parts[members[position]] = part.estimate(slices);
    opening_ms = std::max(opening_ms, part.time_ms(Stage::opening, slices));
    loop_ms = std::max(loop_ms, part.time_ms(Stage::loop, slices));
  }
  whole.time_ms = opening_ms + loop_ms;
  return whole;
}

}  // namespace portune::analysis::balance
