#include "orchestrator/split/forced_split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/text.hpp"

namespace portune::orchestrator {

std::vector<double> parse_weights(const std::string& text) {
  constexpr double most_weight = 1e18;
  std::vector<double> weights;
  if (text == "equal") {
    return weights;
  }
  for (const std::string_view piece : split(text, ',')) {
    const double weight = parse_number<double>(piece).value_or(-1);
    if (std::isnan(weight) || weight < 0 || weight > most_weight) {
      throw InputError(fmt::format("--split: '{}' is not a share, such as 3 or 0.25", piece));
    }
    weights.push_back(weight);
  }
  if (std::ranges::max(weights) == 0) {
    throw InputError(fmt::format("--split {}: no device has a share", text));
  }
  return weights;
}

Split forced_split(std::vector<double> weights, const SplitPlan& plan) {
  const std::vector<SquadMember>& members = plan.squad.members;
  if (weights.empty()) {
    weights.assign(members.size(), 1);
  }
  if (weights.size() != members.size()) {
    std::string titles;
    for (const SquadMember& member : members) {
      titles += "\n  " + title_of(member.device);
    }
    throw InputError("--split: give one share for each of these:" + titles);
  }
  Split shares = shares_by_weight(weights, plan.best.job.extent);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const std::int64_t most = most_share(members[i]); shares[i] > most) {
      throw InputError(fmt::format("--split: {} would get {} slices, and has memory for {}",
                                   title_of(members[i].device), shares[i], most));
    }
  }
  return shares;
}

}  // namespace portune::orchestrator
