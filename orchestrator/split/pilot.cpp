#include "orchestrator/split/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/balance/costs.hpp"
#include "analysis/balance/part.hpp"
#include "core/support/statistics.hpp"

namespace portune::orchestrator {
namespace {

using worker::PartTimes;

constexpr double glimpsed_fraction = 1.0 / 16;
/// A run after the glimpse takes this long, or that fraction of the job if it is more.
constexpr double least_sortie_ms = 20;
constexpr double sortie_fraction = 0.01;
/// A sortie is repeated for its median only while that takes less than this.
constexpr double repeating_ms = 150;

struct Sortie {
  Split split;
  std::int64_t steps = 1;
  bool transfers = false;
  std::size_t most_runs = 1;
};

PartTimes median_times(std::span<const RunReport> reports, std::size_t part) {
  // A clock may be too coarse to see anything.
  constexpr double least_ms = 1e-6;
  PartTimes medians;
  for (const auto item : {&PartTimes::computing, &PartTimes::kernels, &PartTimes::transferring,
                          &PartTimes::exchanging, &PartTimes::waiting}) {
    std::vector<double> times;
    for (const RunReport& report : reports) {
      times.push_back(std::max((report.parts[part].*item).count(), least_ms));
    }
    medians.*item = Milliseconds(median(times));
  }
  return medians;
}

class Pilot {
 public:
  Pilot(SplitJob& open, const balance::Job& job, std::span<const SquadMember> members)
      : m_open(open), m_job(job), m_members(members), m_latest(members.size()) {}

  /// A glimpse with equal shares, and then two rounds with shares by the speeds so far, so that the
  /// last is near the split that will run. That one has no transfers, whose unequal lengths would
  /// pass for waiting. Returns what each round found of the first of the parts.
  std::vector<Sampling> fly(std::span<const std::size_t> parts) {
    std::vector<Sampling> rounds;
    for (const std::size_t most_runs : {1U, 3U, 7U}) {
      Sortie sortie = rounds.empty() ? glimpse(parts) : next_sortie(parts);
      sortie.transfers = rounds.size() < 2;
      sortie.most_runs = most_runs;
      const std::vector<RunReport> reports = run(sortie);
      for (const std::size_t part : parts) {
        m_latest[part] = sampling_of(reports, part, sortie.transfers);
      }
      rounds.push_back(m_latest[parts.front()]);
      if (rounds.back().slices == m_job.extent && sortie.steps == m_job.steps &&
          reports.front().wall.count() > least_sortie_ms) {
        // That was the whole job, and long enough to be believed.
        break;
      }
    }
    return rounds;
  }

  /// Its latest share again, while the others are idle.
  Sampling fly_alone(std::size_t part) {
    Sortie sortie{.split = Split(m_members.size()), .steps = m_latest[part].steps, .most_runs = 3};
    sortie.split[part] = m_latest[part].slices;
    return sampling_of(run(sortie), part, false);
  }

  [[nodiscard]] const Sampling& latest(std::size_t part) const { return m_latest[part]; }

  [[nodiscard]] double load_of(const Sampling& sampling, std::size_t part) const {
    return balance::load_of(m_job, {.tile = m_members[part].outline.granularity}, sampling.slices);
  }

 private:
  /// About that fraction of the axis, divided by the weights.
  [[nodiscard]] Split split_of(std::span<const std::size_t> parts, std::span<const double> weights,
                               double fraction) const {
    const std::int64_t least = least_share(m_job);
    const auto slices = std::llround(fraction * static_cast<double>(m_job.extent));
    const balance::Shares wanted = shares_by_weight(weights, slices);
    Split split(m_members.size());
    std::int64_t spare = m_job.extent - least * std::ssize(parts);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::int64_t most = std::min(most_share(m_members[parts[i]]), least + spare);
      split[parts[i]] = std::clamp(wanted[i], least, most);
      spare -= split[parts[i]] - least;
    }
    return split;
  }

  [[nodiscard]] Sortie glimpse(std::span<const std::size_t> parts) const {
    return {split_of(parts, std::vector(parts.size(), 1.0), glimpsed_fraction),
            std::min<std::int64_t>(m_job.steps, 2)};
  }

  /// Fewer steps come before fewer slices, which would leave out work and fit other caches.
  [[nodiscard]] Sortie next_sortie(std::span<const std::size_t> parts) const {
    std::vector<double> speeds;
    double launch_ms = 0;
    for (const std::size_t part : parts) {
      const balance::Costs& costs = m_latest[part].costs;
      const double moved_bytes = m_job.uploaded.per_slice + m_job.downloaded.per_slice;
      speeds.push_back(1 / (costs.slice_ms + costs.upload.stream_ms(moved_bytes)));
      launch_ms = std::max(launch_ms, costs.launch_ms);
    }
    const double job_ms = launch_ms + static_cast<double>(m_job.extent) /
                                          std::accumulate(speeds.begin(), speeds.end(), 0.0);
    const double steps =
        std::max(least_sortie_ms / job_ms, sortie_fraction) * static_cast<double>(m_job.steps);
    // The first step may differ from the rest, as when it only prepares.
    const auto whole_steps = std::min(std::max<std::int64_t>(std::llround(steps), 3), m_job.steps);
    const double fraction = steps / static_cast<double>(whole_steps);
    // Where a fair part of the axis is due anyway, all of it tells more.
    return {split_of(parts, speeds, fraction > 0.25 ? 1 : fraction), whole_steps};
  }

  std::vector<RunReport> run(const Sortie& sortie) {
    std::vector<RunReport> reports;
    for (double spent_ms = 0; reports.size() < sortie.most_runs && spent_ms < repeating_ms;
         spent_ms += reports.back().wall.count()) {
      reports.push_back(
          m_open.run(sortie.split, {.steps = sortie.steps, .host_transfers = sortie.transfers}));
    }
    return reports;
  }

  [[nodiscard]] Sampling sampling_of(std::span<const RunReport> reports, std::size_t part,
                                     bool transfers) const {
    const worker::Outline& outline = m_members[part].outline;
    Sampling sampling{reports.front().split[part], reports.front().steps,
                      median_times(reports, part)};
    const double steps = static_cast<double>(m_job.steps) / static_cast<double>(sampling.steps);
    const Measurement measurement{.time_ms = sampling.times.kernels.count(),
                                  .wall_ms = sampling.times.computing.count(),
                                  .counters = {launch_counter(launches_of(outline) / steps)}};
    const double work = steps * static_cast<double>(m_job.extent) / load_of(sampling, part);
    sampling.costs = balance::costs_of(measurement, {}, {m_job.extent, work, steps});

    balance::Link copying = m_latest[part].costs.upload;
    const balance::Job moved = job_of(outline, false);
    if (const double bytes =
            moved.uploaded.bytes(sampling.slices) + moved.downloaded.bytes(sampling.slices);
        transfers && bytes > 0) {
      copying.bandwidth_gb_s = 1e-6 * bytes / sampling.times.transferring.count();
    }
    sampling.costs.upload = sampling.costs.download = copying;
    return sampling;
  }

  SplitJob& m_open;
  const balance::Job& m_job;
  std::span<const SquadMember> m_members;
  std::vector<Sampling> m_latest;
};

/// Each part has the launches of its class alone, and its own kernels' speed in company. For a part
/// with rivals, what that falls short of the class's is crowding.
void set_costs(Pilot& pilot, std::span<const SquadMember> members, const balance::Members& group,
               Outlook& outlook) {
  std::map<std::size_t, Sampling> alone;
  for (const std::size_t part : group) {
    const std::size_t model = *std::ranges::find(
        group, members[part].known_as, [&](std::size_t i) { return members[i].known_as; });
    if (model == part) {
      alone[part] = group.size() > 1 ? pilot.fly_alone(part) : pilot.latest(part);
    }
    const Sampling& together = pilot.latest(part);
    const double slowdown = together.times.kernels / alone[model].times.kernels *
                            pilot.load_of(alone[model], model) / pilot.load_of(together, part);
    balance::Costs& costs = outlook.machine.participants[part].costs = alone[model].costs;
    costs.upload = costs.download = together.costs.upload;
    // The rest of a slice's time is the host's.
    const double in_kernels =
        std::min(1.0, alone[model].times.kernels.count() * static_cast<double>(outlook.job.steps) /
                          static_cast<double>(together.steps) /
                          (costs.slice_ms * pilot.load_of(alone[model], model)));
    const double factor = 1 + (slowdown - 1) * in_kernels;
    if (auto& tenancy = outlook.machine.participants[part].tenancy; tenancy && factor > 1) {
      tenancy->crowding = factor;
    } else {
      costs.slice_ms *= factor;
    }
  }
}

/// An exchange costs more than its bytes on the link: queues drain, threads fall asleep, and the
/// parts wait for whichever was unlucky in that step.
void set_sync_times(const Pilot& pilot, const balance::Members& group, Outlook& outlook) {
  const auto steps = static_cast<double>(outlook.job.steps);
  const double exchanges = steps * static_cast<double>(outlook.job.exchanges.size());
  if (exchanges == 0 || group.size() == 1) {
    return;
  }
  balance::Shares shares(outlook.machine.participants.size());
  Milliseconds common_wait = Milliseconds::max();
  for (const std::size_t part : group) {
    shares[part] = pilot.latest(part).slices;
    common_wait = std::min(common_wait, pilot.latest(part).times.waiting);
  }
  const balance::Estimate expected = estimate(outlook.job, outlook.machine, shares);
  for (const std::size_t part : group) {
    const Sampling& seen = pilot.latest(part);
    const double seen_ms = (seen.times.computing + seen.times.exchanging + common_wait).count() *
                           steps / static_cast<double>(seen.steps);
    const balance::PartEstimate& known = expected.parts[part];
    outlook.machine.participants[part].costs.sync_ms =
        std::max(seen_ms - (known.busy_ms() - known.transfer_ms), 0.0) / exchanges;
  }
}

}  // namespace

void fly_pilot(SplitJob& open, std::span<const SquadMember> members, Outlook& outlook) {
  Pilot pilot(open, outlook.job, members);
  // With too few slices for all, they take turns. Where each is alone, one stands for its class.
  const auto at_once = static_cast<std::size_t>(outlook.job.extent / least_share(outlook.job));
  for (std::size_t first = 0; first < members.size(); first += at_once) {
    balance::Members group(std::min(at_once, members.size() - first));
    std::iota(group.begin(), group.end(), first);
    const auto like = std::ranges::find(members, members[first].known_as, &SquadMember::known_as);
    if (const auto twin = static_cast<std::size_t>(like - members.begin());
        at_once == 1 && twin < first) {
      outlook.machine.participants[first].costs = outlook.machine.participants[twin].costs;
      continue;
    }
    pilot.fly(group);
    set_costs(pilot, members, group, outlook);
    set_sync_times(pilot, group, outlook);
  }
}

std::vector<Sampling> sample_alone(SplitJob& open, const balance::Job& job,
                                   std::span<const SquadMember> members, std::size_t part) {
  return Pilot(open, job, members).fly({&part, 1});
}

}  // namespace portune::orchestrator
