// Planned splits against the oracle's.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/split/case.hpp"
#include "benchmarks/split/oracle.hpp"
#include "core/support/statistics.hpp"

namespace portune::benchmarks {
namespace {

using namespace orchestrator;

struct Entrant {
  std::string name;
  Split split;
  double predicted_ms = unmeasured;
};

RunReport whole_job(Case& subject, const Route& route, const Split& first, bool rebalance) {
  const Execution execution = subject.execute(route, first, rebalance);
  const RunReport& report = execution.report;
  fmt::print("  the whole job took {:.1f} ms from {}, and {:.1f} of them to move",
             report.wall.count(), fmt::join(first, ","),
             std::ranges::max(report.parts, {}, &worker::PartTimes::moving).moving.count());
  for (const Shift& shift : execution.shifts) {
    fmt::print("; at {} to {}", shift.step, fmt::join(shift.after, ","));
  }
  for (const Tryout& tryout : execution.tryouts) {
    fmt::print("; tried {} until {}: {:.3f}", fmt::join(tryout.split, ","), tryout.step,
               tryout.ratio);
  }
  fmt::print("\n");
  return report;
}

/// Those that need no speeds, or only one device's.
std::vector<Entrant> baselines(const Case& subject) {
  const std::span members = subject.members();
  const std::int64_t extent = subject.plan().outlook.job.extent;
  std::vector<Entrant> entrants{
      {"equal", shares_by_weight(std::vector(members.size(), 1.0), extent)},
      {"single", subject.plan().single.value().shares}};
  if (std::ranges::all_of(members,
                          [](const auto& any) { return any.device.placed.info.is_cpu(); })) {
    std::vector<double> cores;
    for (const SquadMember& member : members) {
      cores.push_back(member.known_as.compute_units);
    }
    entrants.push_back({"by cores", shares_by_weight(cores, extent)});
  }
  return entrants;
}

/// The first is the oracle. Those that are far behind it after a few laps run no more.
Ratios final_race(const std::vector<Entrant>& entrants, std::size_t laps, const Timer& run) {
  constexpr std::size_t laps_for_all = 5;
  constexpr double far_behind = 1.4;
  const auto time_ms = [&](std::size_t i) { return run(entrants[i].split).wall.count(); };
  auto times = race(entrants.size(), std::min(laps, laps_for_all), time_ms);
  std::vector<std::size_t> close;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (ratio_of(times[i], times[0]) < far_behind) {
      close.push_back(i);
    }
  }
  race(close.size(), laps - times[0].size(),
       [&](std::size_t k) { return times[close[k]].emplace_back(time_ms(close[k])); });

  Ratios ratios;
  for (std::size_t i = 1; i < entrants.size(); ++i) {
    const Entrant& entrant = entrants[i];
    const Interval interval = median_interval(times[i]);
    ratios[entrant.name] = ratio_of(times[i], times[0]);
    fmt::print("  {:<13}{:+7.1f}% {:8.2f} ms ({:.2f}-{:.2f}){}  {}\n", entrant.name,
               100 * (ratios[entrant.name] - 1), median(times[i]), interval.low, interval.high,
               std::isnan(entrant.predicted_ms)
                   ? ""
                   : fmt::format(", predicted {:.2f}", entrant.predicted_ms),
               fmt::join(entrant.split, ","));
  }
  return ratios;
}

}  // namespace

Ratios compare_shares(Case& subject) {
  const bool overlap = subject.plan().open->overlap_pays(subject.plan().best.split.shares);
  const std::vector<Route> routes = subject.routes();
  std::vector<Entrant> entrants = baselines(subject);
  const Split equal = entrants.front().split;
  for (const auto& [name, outlook] : routes) {
    const balance::Solution best = propose(outlook, subject.members()).split;
    entrants.push_back({name, best.shares, subject.sampled_ms(best.estimate.time_ms)});
  }
  Ratios ratios;
  // A shorter job is over before any checkpoint.
  if (subject.is_sampled()) {
    const Route& route = routes.front();
    const Split first = std::ranges::find(entrants, route.name, &Entrant::name)->split;
    const RunReport fixed = whole_job(subject, route, first, false);
    const RunReport steered = whole_job(subject, route, first, true);
    ratios["steered/fixed"] = steered.wall / fixed.wall;
    entrants.push_back({"rebalanced", steered.split});
    entrants.push_back({"from equal", whole_job(subject, route, equal, true).split});
  }

  std::vector<Split> seeds(entrants.size());
  std::ranges::transform(entrants, seeds.begin(), &Entrant::split);
  const Timer run = [&](const Split& split) { return subject.run(split, overlap); };
  const Sweep sweep = sweep_splits(run, seeds);
  entrants.insert(entrants.begin(), {{"oracle", sweep.best}, {"oracle again", sweep.best}});
  ratios.merge(final_race(entrants, subject.settings().laps, run));
  fmt::print("  swept {} splits; overlap {}; the oracle's parts:\n", sweep.splits_tried,
             overlap ? "on" : "off");
  subject.print_parts(sweep.best, overlap);
  return ratios;
}

}  // namespace portune::benchmarks
