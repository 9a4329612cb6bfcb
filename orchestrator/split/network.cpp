#include "orchestrator/split/network.hpp"

#include <algorithm>

namespace portune::orchestrator {

balance::Network measure_network(SplitJob& open, std::span<const SquadMember> members) {
  // Of the first two neighbours that are as wanted.
  const auto link_where = [&](auto are_wanted) -> std::optional<balance::Link> {
    const auto first = std::ranges::adjacent_find(members, are_wanted, &SquadMember::device);
    if (first == members.end()) {
      return std::nullopt;
    }
    const auto part = static_cast<std::size_t>(first - members.begin());
    const LinkSpeed speed = open.measure_link(part, part + 1);
    return balance::Link{Milliseconds(speed.latency).count(), speed.bytes_per_second / 1e9};
  };
  const auto within = link_where([](const auto& a, const auto& b) { return a.rank == b.rank; });
  auto between = link_where([](const auto& a, const auto& b) { return a.host != b.host; });
  if (!between) {
    between = link_where([](const auto& a, const auto& b) { return a.rank != b.rank; });
  }
  return {within.value_or(balance::Link{}), between.value_or(balance::Link{})};
}

}  // namespace portune::orchestrator
