#include "orchestrator/tuning/limiter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/counters/occupancy.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/tuning/sensors.hpp"

namespace portune::orchestrator {
namespace {

/// The paddings that one class is to try.
struct Ladder {
  std::string label;
  ClassId device_class = 0;
  Values unpadded;
  std::int64_t resident = 0;
  std::vector<Values> rungs;
};

/// The results of one problem on one class.
class Results {
 public:
  Results(const Run& run, ProblemId problem, ClassId device_class)
      : m_run(run), m_rows(analysis::current_rows(run, problem, device_class)) {}

  /// Of the valid ones whose configuration is wanted.
  [[nodiscard]] std::optional<Row> fastest(const std::function<bool(const Values&)>& wanted) const {
    std::optional<Row> best;
    for (const Row row : m_rows) {
      if (m_run.status(row) == Status::ok && (!best || m_run.time_ms(row) < m_run.time_ms(*best)) &&
          wanted(m_run.configuration(row))) {
        best = row;
      }
    }
    return best;
  }

  [[nodiscard]] std::optional<Row> find(const Values& configuration) const {
    const auto found =
        std::ranges::find(m_rows, configuration, [&](Row row) { return m_run.configuration(row); });
    return found != m_rows.end() ? std::optional(*found) : std::nullopt;
  }

 private:
  const Run& m_run;
  std::vector<Row> m_rows;
};

/// The winner without its padding or, if `--set` rules that out, the fastest that it allows.
std::optional<Row> find_start(const TuningPlan& plan, const Run& run, ProblemId problem,
                              ClassId device_class) {
  const Results results(run, problem, device_class);
  if (const auto winner = analysis::standing_on(run, problem, device_class).winner) {
    const Values unpadded =
        without_padding(plan.problem.parameters, run.configuration(winner->row));
    const std::optional<Row> row = results.find(unpadded);
    if (row && run.status(*row) == Status::ok && plan.space.find(unpadded)) {
      return row;
    }
  }
  return results.fastest([&](const Values& any) { return plan.space.find(any).has_value(); });
}

/// Returns why it has no rungs, if so.
std::string build(Ladder& ladder, const DeviceInfo& device, const ResultRecord& start) {
  const auto count = [&](std::string_view name, std::int64_t otherwise) {
    const std::optional<double> value = value_of(start.measurement.counters, name);
    return value ? static_cast<std::int64_t>(*value) : otherwise;
  };
  const Extent group{count(counted::group_x, 1), count(counted::group_y, 1),
                     count(counted::group_z, 1)};
  const std::int64_t local_bytes = count(counted::local_memory, 0);
  ladder.unpadded = start.configuration;
  ladder.resident =
      count(counted::resident_groups,
            resident_groups(*device.unit, {.local_bytes = local_bytes}, volume(group)));
  for (const std::int64_t bytes : padding_ladder(device, local_bytes, ladder.resident)) {
    ladder.rungs.emplace_back(ladder.unpadded).back() = bytes;
  }
  if (!ladder.rungs.empty()) {
    return {};
  }
  return ladder.resident == 1
             ? "a compute unit holds only one of the winner's work-groups as it is"
             : fmt::format(
                   "a compute unit holds {} of the winner's work-groups, and fewer would take more "
                   "than the {} bytes of local memory that a group may have",
                   ladder.resident, device.limits.local_bytes);
}

/// One for each class, in the order of `classes_in` the fleet.
std::vector<Ladder> plan_ladders(const TuningPlan& plan, const SessionOutcome& outcome,
                                 const Campaign& campaign) {
  const Run& run = campaign.writer.run();
  const std::vector<PlannedDevice>& devices = campaign.fleet.devices();
  std::vector<Ladder> ladders;
  for (const DeviceClass& device_class : classes_in(devices)) {
    const ClassProgress& progress = outcome.classes[ladders.size()];
    const DeviceInfo& device = first_of(devices, device_class).placed.info;
    const ClassId id = analysis::find_class(run, device_class).value();
    Ladder& ladder = ladders.emplace_back(Ladder{progress.label, id});
    const std::optional<Row> start = find_start(plan, run, outcome.problem, id);
    std::string obstacle;
    if (!device.unit) {
      obstacle = device.is_cpu() ? "a core runs one work-group at a time, whatever its local memory"
                                 : "the runtime does not tell what a compute unit can hold";
    } else if (!start || !progress.complete) {
      obstacle = "the search has not found a winner";
    } else {
      obstacle = build(ladder, device, run.result(*start));
    }
    if (!obstacle.empty()) {
      campaign.observer.note(
          fmt::format("occupancy cannot be limited on {}: {}", ladder.label, obstacle));
    }
  }
  return ladders;
}

SessionOutcome climb(const TuningPlan& plan, std::span<const Ladder> ladders,
                     std::optional<Seconds> end, Campaign& campaign) {
  std::vector<Values> rungs;
  for (const Ladder& ladder : ladders) {
    rungs.insert(rungs.end(), ladder.rungs.begin(), ladder.rungs.end());
  }
  const std::span<const Parameter> parameters = plan.allowed.parameters();
  TuningPlan padded = plan;
  padded.space = Space({parameters.begin(), parameters.end()}, rungs);
  padded.search.budget.reset();
  padded.search.priors.clear();

  // Each class starts with its own rungs, and leaves out all else.
  Agenda agenda{.is_sequel = true};
  for (const Ladder& ladder : ladders) {
    agenda.entrants.push_back(ladder.rungs);
    agenda.excluded.emplace_back(padded.space.size(), true);
  }
  if (end) {
    agenda.deadlines =
        leave_time_for_readings(plan, deadlines_between(campaign.since_start.elapsed(), *end));
  }
  return run_session(padded, agenda, campaign);
}

std::string describe(const Ladder& ladder, const Run& run, ProblemId problem) {
  const Results results(run, problem, ladder.device_class);
  const std::optional<Row> best =
      results.fastest([&](const Values& any) { return std::ranges::count(ladder.rungs, any) > 0; });
  if (!best) {
    const std::optional<Row> first = results.find(ladder.rungs.front());
    return fmt::format("on {} no padding gave a time{}", ladder.label,
                       first ? ": " + run.reason(*first) : "");
  }
  const ResultRecord result = run.result(*best);
  const std::optional<double> groups =
      value_of(result.measurement.counters, counted::resident_groups);
  const double padded_ms = result.measurement.time_ms;
  const double unpadded_ms = run.time_ms(results.find(ladder.unpadded).value());
  constexpr double least_real_gain = 1.01;
  return fmt::format(
      "on {} the best of {} padding{} is {} bytes{}: {}, against {} with none{}", ladder.label,
      ladder.rungs.size(), ladder.rungs.size() == 1 ? "" : "s",
      to_text(result.configuration.back()),
      groups ? fmt::format(" (resident groups: {}, down from {})", *groups, ladder.resident) : "",
      analysis::quantity_text(metric::time, padded_ms),
      analysis::quantity_text(metric::time, unpadded_ms),
      unpadded_ms < least_real_gain * padded_ms ? ", so padding saves no time" : "");
}

void add_to(SessionOutcome& outcome, SessionOutcome more, Seconds took) {
  outcome.racing += more.racing;
  outcome.searching += took - more.racing;
  outcome.out_of_time = outcome.out_of_time || more.out_of_time;
  for (std::size_t i = 0; i < outcome.classes.size(); ++i) {
    ClassProgress& progress = outcome.classes[i];
    ClassProgress& latest = more.classes[i];
    progress.costs += latest.costs;
    if (!latest.complete) {
      progress.complete = false;
      progress.has_devices = latest.has_devices;
      progress.loss = std::move(latest.loss);
    }
  }
}

}  // namespace

void limit_occupancy(const TuningPlan& plan, std::optional<Seconds> end, SessionOutcome& outcome,
                     Campaign& campaign) {
  if (stop_signal() != 0) {
    return;
  }
  const std::vector<Ladder> ladders = plan_ladders(plan, outcome, campaign);
  if (std::ranges::all_of(ladders, [](const Ladder& ladder) { return ladder.rungs.empty(); })) {
    return;
  }
  campaign.observer.note("trying the winner with fewer resident work-groups");
  const Stopwatch watch;
  SessionOutcome climbed = climb(plan, ladders, end, campaign);
  add_to(outcome, std::move(climbed), watch.elapsed());
  for (const Ladder& ladder : ladders) {
    if (!ladder.rungs.empty()) {
      campaign.observer.note(describe(ladder, campaign.writer.run(), outcome.problem));
    }
  }
}

}  // namespace portune::orchestrator
