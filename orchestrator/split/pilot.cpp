#include "orchestrator/split/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/balance/costs.hpp"
#include "analysis/balance/part.hpp"
#include "core/launch_counter_names.hpp"
#include "core/statistics.hpp"

namespace portune::orchestrator {
namespace {

/// The first round is a glimpse with equal shares. Each later one has shares by the speeds so far,
/// so that the last is measured near the split that will run.
constexpr int pilot_rounds = 3;
constexpr double glimpsed_fraction = 1.0 / 16;
/// A run of a later round takes this long, or that fraction of the job if it is more.
constexpr double least_trial_ms = 20;
constexpr double trial_fraction = 0.01;
/// The last round is repeated for its median, as often as fits in this time.
constexpr double repeating_ms = 200;
constexpr std::size_t most_repeats = 7;

struct Trial {
  Split split;
  std::int64_t steps = 1;
};

class Pilot {
 public:
  Pilot(SplitJob& open, const balance::Job& job, std::span<const SquadMember> members)
      : m_open(open), m_job(job), m_members(members), m_latest(members.size()) {}

  /// Returns what each round found of the first of the parts.
  std::vector<Sampling> fly(std::span<const std::size_t> parts) {
    std::vector<Sampling> rounds;
    Trial trial = glimpse(parts);
    for (int round = 1; round <= pilot_rounds; ++round) {
      const std::vector<RunReport> reports = run(trial, round == pilot_rounds);
      for (const std::size_t part : parts) {
        m_latest[part] = sampling_of(reports, part);
      }
      rounds.push_back(m_latest[parts.front()]);
      trial = next_trial(parts);
    }
    return rounds;
  }

  [[nodiscard]] const balance::Costs& costs(std::size_t part) const { return m_latest[part].costs; }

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

  [[nodiscard]] Trial glimpse(std::span<const std::size_t> parts) const {
    return {split_of(parts, std::vector(parts.size(), 1.0), glimpsed_fraction),
            std::min<std::int64_t>(m_job.steps, 2)};
  }

  /// Fewer steps come before fewer slices, which would leave out work and fit other caches.
  [[nodiscard]] Trial next_trial(std::span<const std::size_t> parts) const {
    std::vector<double> speeds;
    double launch_ms = 0;
    for (const std::size_t part : parts) {
      speeds.push_back(1 / costs(part).slice_ms);
      launch_ms = std::max(launch_ms, costs(part).launch_ms);
    }
    const double job_ms = launch_ms + static_cast<double>(m_job.extent) /
                                          std::accumulate(speeds.begin(), speeds.end(), 0.0);
    const double steps =
        std::max(least_trial_ms / job_ms, trial_fraction) * static_cast<double>(m_job.steps);
    // The first step may differ from the rest, as when it only prepares.
    const auto whole_steps = std::min(std::max<std::int64_t>(std::llround(steps), 3), m_job.steps);
    const double fraction = steps / static_cast<double>(whole_steps);
    // Where a fair part of the axis is due anyway, all of it tells more.
    return {split_of(parts, speeds, fraction > 0.25 ? 1 : fraction), whole_steps};
  }

  std::vector<RunReport> run(const Trial& trial, bool repeat) {
    std::vector<RunReport> reports;
    double spent_ms = 0;
    do {
      reports.push_back(m_open.run(trial.split, {.steps = trial.steps, .host_transfers = true}));
      spent_ms += reports.back().wall.count();
    } while (repeat && reports.size() < most_repeats && spent_ms < repeating_ms);
    return reports;
  }

  [[nodiscard]] Sampling sampling_of(std::span<const RunReport> reports, std::size_t part) const {
    const auto median_ms = [&](Milliseconds worker::PartTimes::*item) {
      // A clock may be too coarse to see anything.
      constexpr double least_ms = 1e-6;
      std::vector<double> times;
      for (const RunReport& report : reports) {
        times.push_back(std::max((report.parts[part].*item).count(), least_ms));
      }
      return median(times);
    };
    const worker::Outline& outline = m_members[part].outline;
    Sampling sampling{reports.front().split[part], reports.front().steps,
                      median_ms(&worker::PartTimes::kernels)};
    const double steps = static_cast<double>(m_job.steps) / static_cast<double>(sampling.steps);
    const double load = balance::load_of(m_job, {.tile = outline.granularity}, sampling.slices);
    const Measurement measurement{.time_ms = sampling.kernels_ms,
                                  .wall_ms = median_ms(&worker::PartTimes::computing),
                                  .counters = {{.name = std::string(counted::launches),
                                                .value = launches_of(outline) / steps}}};
    sampling.costs = balance::costs_of(
        measurement, {}, {m_job.extent, steps * static_cast<double>(m_job.extent) / load, steps});

    const balance::Job moved = job_of(outline, false);
    const double bytes =
        moved.uploaded.bytes(sampling.slices) + moved.downloaded.bytes(sampling.slices);
    if (bytes > 0) {
      // What the device adds to a halo's copy is in its computing time already.
      sampling.costs.upload = {0, 1e-6 * bytes / median_ms(&worker::PartTimes::transferring)};
      sampling.costs.download = sampling.costs.upload;
    }
    return sampling;
  }

  SplitJob& m_open;
  const balance::Job& m_job;
  std::span<const SquadMember> m_members;
  std::vector<Sampling> m_latest;
};

}  // namespace

std::vector<balance::Costs> piloted_costs(SplitJob& open, const balance::Job& job,
                                          std::span<const SquadMember> members) {
  std::vector<std::size_t> parts(members.size());
  std::iota(parts.begin(), parts.end(), 0);
  Pilot pilot(open, job, members);
  const auto at_once = static_cast<std::size_t>(job.extent / least_share(job));
  std::vector<balance::Costs> costs;
  for (std::size_t first = 0; first < parts.size(); first += at_once) {
    const auto group = std::span(parts).subspan(first, std::min(at_once, parts.size() - first));
    pilot.fly(group);
    for (const std::size_t part : group) {
      costs.push_back(pilot.costs(part));
    }
  }
  return costs;
}

std::vector<Sampling> sample_alone(SplitJob& open, const balance::Job& job,
                                   std::span<const SquadMember> members, std::size_t part) {
  return Pilot(open, job, members).fly({&part, 1});
}

}  // namespace portune::orchestrator
