#include "orchestrator/split/links.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/support/statistics.hpp"

namespace portune::orchestrator {

balance::Network measure_network(SplitJob& open, std::span<const SquadMember> members) {
  // Of the first two neighbours that are as wanted.
  const auto link_where = [&](auto are_wanted) -> std::optional<balance::Link> {
    const auto first = std::ranges::adjacent_find(members, are_wanted, &SquadMember::device);
    if (first == members.end()) {
      return std::nullopt;
    }
    const auto part = static_cast<std::size_t>(first - members.begin());
    return open.measure_link(part, part + 1);
  };
  const auto within = link_where([](const auto& a, const auto& b) { return a.rank == b.rank; });
  auto between = link_where([](const auto& a, const auto& b) { return a.host != b.host; });
  if (!between) {
    between = link_where([](const auto& a, const auto& b) { return a.rank != b.rank; });
  }
  return {within.value_or(balance::Link{}), between.value_or(balance::Link{})};
}

void time_copies(SplitJob& open, std::span<const SquadMember> members, Outlook& outlook) {
  constexpr double telling_fraction = 0.1;
  // Fewer bytes show only latency, and more show nothing new.
  constexpr double fewest_bytes = 1e6;
  constexpr double most_bytes = 64e6;
  constexpr int runs = 3;
  const balance::Job& job = outlook.job;
  const double slice_bytes = job.uploaded.per_slice + job.downloaded.per_slice;
  const std::int64_t equal_share = job.extent / std::ssize(members);
  const balance::Estimate expected = best_split(job, outlook.machine).estimate;
  if (members.size() == 1 || slice_bytes * static_cast<double>(equal_share) < fewest_bytes ||
      std::ranges::max(expected.parts, {}, &balance::PartEstimate::transfer_ms).transfer_ms <
          telling_fraction * expected.time_ms) {
    return;
  }
  const auto slices =
      std::clamp<std::int64_t>(std::llround(most_bytes / slice_bytes), 1, equal_share);
  Split split(members.size());
  std::ranges::transform(members, split.begin(), [&](const SquadMember& member) {
    return std::min(slices, most_share(member));
  });
  std::vector<std::vector<double>> times_ms(split.size());
  for (int run = 0; run < runs; ++run) {
    const RunReport report = open.run(split, {.steps = 1, .host_transfers = true});
    for (std::size_t part = 0; part < split.size(); ++part) {
      times_ms[part].push_back(report.parts[part].transferring.count());
    }
  }
  for (std::size_t part = 0; part < split.size(); ++part) {
    const double bytes = job.uploaded.bytes(split[part]) + job.downloaded.bytes(split[part]);
    balance::Costs& costs = outlook.machine.participants[part].costs;
    costs.upload.bandwidth_gb_s = costs.download.bandwidth_gb_s =
        1e-6 * bytes / median(times_ms[part]);
  }
}

}  // namespace portune::orchestrator
