#include "orchestrator/tuning/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/class_labels.hpp"
#include "core/overloaded.hpp"
#include "orchestrator/cluster/fleet.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/scheduler/scheduler.hpp"
#include "orchestrator/tuning/priors.hpp"
#include "orchestrator/tuning/recorder.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

constexpr Seconds progress_interval{0.2};
/// Past this, a run without a budget or a time limit is probably a slip.
constexpr std::uint64_t large_search = 100'000;

/// The search ends this early, to leave time for the finals.
Seconds search_limit(Seconds time_limit) {
  return time_limit - std::min(time_limit / 8, Seconds(120));
}

/// A job for each compiler, one to time and one ready. As many again keep the compilers from ever
/// waiting, but a search that learns would have to propose them blind.
std::uint32_t depth_for(const worker::PlacedDevice& device, const Search& search) {
  return (search.adapts() ? 1 : 2) * device.compilers + 2;
}

std::vector<DeviceClass> classes_in(const DevicePlan& plan) {
  std::vector<DeviceClass> classes;
  for (const PlannedDevice& device : plan.devices) {
    if (std::ranges::count(classes, device.placed.info.device_class) == 0) {
      classes.push_back(device.placed.info.device_class);
    }
  }
  return classes;
}

/// Carries events to the scheduler, and its decisions to the store and the workers.
class Session {
 public:
  Session(const TuneOptions& options, const TuningPlan& plan, const DevicePlan& devices,
          Cluster& cluster, Observer& observer, TuneOutcome& outcome)
      : m_plan(plan),
        m_cluster(cluster),
        m_observer(observer),
        m_outcome(outcome),
        m_recorder(*outcome.writer, plan, devices.devices, options.command_line),
        m_scheduler(plan.space, plan.search, plan.briefing.settings.launch_timeout),
        m_fleet(cluster, devices, plan.briefing) {
    m_outcome.problem = m_recorder.problem();
    form_teams(classes_in(devices));
  }

  void run(const Stopwatch& since_start) {
    m_outcome.starting = since_start.elapsed();
    if (const Search& search = m_scheduler.teams().front().search();
        !m_plan.search.budget && !m_plan.time_limit && !search.stops_itself() &&
        search.target() > large_search) {
      m_observer.note(
          fmt::format("with neither --budget nor --time-limit, all {} configurations are tried",
                      search.target()));
    }
    m_observer.begin(m_plan, progress());
    Stopwatch stage;
    Stopwatch since_progress;
    for (act(); !m_scheduler.is_finished() && stop_signal() == 0; act()) {
      (is_searching() ? m_outcome.searching : m_outcome.racing) += stage.lap();
      if (m_plan.time_limit && !keep_time(since_start.elapsed(), *m_plan.time_limit)) {
        break;
      }
      if (m_recorder.save_if_due() && since_progress.elapsed() >= progress_interval) {
        m_observer.progress(progress(), since_start.elapsed());
        since_progress.lap();
      }
      handle(m_cluster.exchange());
    }
    // A launcher that passes a signal on kills soon after, so save before waiting for anyone.
    m_outcome.writer->commit();
    handle(m_cluster.dismiss());
    Decisions last = m_scheduler.decide();
    last.attempts.clear();
    m_recorder.record(last);
    progress();
    close_run();
    if (m_cluster.has_casualties()) {
      m_observer.note("a rank is missing, so the job ends with MPI_Abort; the results are saved");
    }
    m_outcome.ending = stage.lap();
  }

 private:
  void form_teams(const std::vector<DeviceClass>& classes) {
    const Run& run = m_outcome.writer->run();
    for (const std::string& label : class_labels(classes)) {
      m_outcome.classes.push_back({label});
    }
    for (const PlannedDevice& device : m_fleet.devices()) {
      const auto team = static_cast<std::size_t>(
          std::ranges::find(classes, device.placed.info.device_class) - classes.begin());
      if (m_outcome.classes[team].devices++ == 0) {
        Search& search = m_scheduler.add_team().search();
        restore(search, run, m_recorder.problem(), m_recorder.class_of(device.placed.slot), m_plan);
        m_outcome.classes[team].reused = search.settled();
      }
      m_scheduler.add_device(team, depth_for(device.placed, m_scheduler.teams()[team].search()));
      m_teams.push_back(team);
    }
    if (m_outcome.writer->was_interrupted()) {
      m_scheduler.take_care();
    }
  }

  /// A journal that stays tells the next session to watch for what may have taken a node down.
  void close_run() {
    if (m_cluster.has_casualties() &&
        !std::ranges::all_of(m_outcome.classes, &ClassProgress::complete)) {
      m_outcome.writer->snapshot();
    } else {
      m_outcome.writer->close();
    }
  }

  /// False once the time is up.
  bool keep_time(Seconds elapsed, Seconds limit) {
    if (elapsed >= search_limit(limit) && is_searching() &&
        !std::exchange(m_outcome.out_of_time, true)) {
      m_scheduler.stop_search();
    }
    m_outcome.out_of_time = m_outcome.out_of_time || elapsed >= limit;
    return elapsed < limit;
  }

  [[nodiscard]] bool is_searching() const {
    return std::ranges::any_of(m_scheduler.teams(), [](const Team& team) {
      return team.has_devices() && !team.is_racing() && !team.is_complete();
    });
  }

  void act() {
    Decisions decisions = m_scheduler.decide();
    m_recorder.record(decisions);
    for (const auto& [slot, reason] : decisions.set_aside) {
      give_up({.slot = slot,
               .reason = fmt::format("it fails a configuration that is known to work ({}). Its "
                                     "latest failures are not held against their configurations",
                                     reason)});
    }
    for (auto& [slot, message] : decisions.messages) {
      m_fleet.post(slot, std::move(message));
    }
  }

  void handle(std::vector<Cluster::Event> events) {
    for (Cluster::Event& event : events) {
      const Rank rank = event.rank;
      std::visit(Overloaded{
                     [&](worker::ToRoot& message) { handle(rank, std::move(message)); },
                     [&](Cluster::Lost) { apply(m_fleet.lose(rank), rank, "does not answer"); },
                     [&](Cluster::Back) { apply(m_fleet.regain(rank), rank, "answers again"); },
                 },
                 event.what);
    }
  }

  void handle(Rank rank, worker::ToRoot message) {
    std::visit(Overloaded{
                   [&](worker::Completion& completion) { complete(rank, std::move(completion)); },
                   [&](worker::Returned& returned) { pass_on(rank, returned); },
                   [&](worker::Announcement& announcement) { pass_on(rank, announcement); },
                   [&](worker::DeviceLost& lost) {
                     if (m_fleet.drives(rank, lost.slot)) {
                       m_scheduler.leave(lost.slot, false);
                       give_up(std::move(lost));
                     }
                   },
                   [&](worker::Notice& notice) { note_once(notice.text); },
                   [](auto& /*for_the_cluster*/) {},
               },
               message);
  }

  void note_once(const std::string& text) {
    if (m_notices.insert(text).second) {
      m_observer.note(text);
    }
  }

  void pass_on(Rank rank, const auto& message) {
    if (m_fleet.drives(rank, message.slot)) {
      m_scheduler.receive(message);
    }
  }

  void complete(Rank rank, worker::Completion completion) {
    // Its heir has the same slot, and may have been timing on the device meanwhile.
    if (!m_fleet.drives(rank, completion.slot)) {
      return;
    }
    const std::size_t team = m_teams[completion.slot];
    m_outcome.classes[team].costs += completion.costs;
    if (!completion.kept.empty()) {
      // The first is the configuration that was asked for; a checkup may follow.
      m_outcome.kept.try_emplace(team, std::move(completion.kept));
    }
    m_scheduler.receive(std::move(completion));
  }

  void apply(const Fleet::Change& change, Rank rank, std::string_view what) {
    if (stop_signal() == 0) {
      m_observer.note(fmt::format("rank {} {}{}", rank, what,
                                  change.left.empty() ? "" : "; its work goes to others"));
    }
    for (const Slot slot : change.left) {
      m_scheduler.leave(slot, true);
    }
    for (const Slot slot : change.joined) {
      m_scheduler.rejoin(slot);
    }
  }

  void give_up(worker::DeviceLost lost) {
    const PlannedDevice& device = m_fleet.devices()[lost.slot];
    const worker::PlacedDevice& placed = device.placed;
    m_observer.note(fmt::format(
        "{} on {} ({}) is set aside: {}", placed.info.device_class.model, device.host,
        placed.info.is_cpu() ? "cores " + devices::to_text(placed.cores) : placed.info.address,
        lost.reason));
    m_fleet.retire(lost.slot);
    m_outcome.classes[m_teams[lost.slot]].loss = std::move(lost);
  }

  std::span<const ClassProgress> progress() {
    for (std::size_t i = 0; i < m_outcome.classes.size(); ++i) {
      const Team& team = m_scheduler.teams()[i];
      ClassProgress& progress = m_outcome.classes[i];
      progress.target = team.search().target();
      progress.stops_itself = team.search().stops_itself();
      progress.reason_to_stop = team.is_complete() ? team.search().reason_to_stop() : "";
      progress.settled = team.search().settled();
      progress.failed = team.search().failed();
      progress.racing = team.is_racing();
      progress.complete = team.is_complete();
      progress.has_devices = team.has_devices();
      if (team.has_seen_data_race()) {
        note_once(
            fmt::format("on {} some configurations are right only at times, so the kernel "
                        "probably has a data race, which a winner may share",
                        progress.label));
      }
      progress.best_ms.reset();
      if (const auto best = team.search().leaderboard().entries(); !best.empty()) {
        progress.best_ms = best.front().time_ms;
        progress.best_configuration =
            to_text(m_plan.problem.parameters, best.front().configuration);
      }
    }
    return m_outcome.classes;
  }

  const TuningPlan& m_plan;
  Cluster& m_cluster;
  Observer& m_observer;
  TuneOutcome& m_outcome;
  Recorder m_recorder;
  Scheduler m_scheduler;
  Fleet m_fleet;
  /// By slot.
  std::vector<std::size_t> m_teams;
  std::set<std::string> m_notices;
};

}  // namespace

TuneOutcome tune(const TuneOptions& options, TuningPlan& plan, Cluster& cluster, Observer& observer,
                 const Stopwatch& since_start) {
  const auto note_all = [&](const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
      observer.note(note);
    }
  };
  note_all(plan.notes);
  DeviceChoice choice = options.devices;
  if (plan.alone) {
    choice.compilers = 1;
  }
  const DevicePlan devices = plan_devices(cluster.take_inventories(), choice);
  note_all(devices.notes);
  require_devices(devices);
  note_all(add_prior_files(plan, options.priors));

  TuneOutcome outcome{.writer = std::make_unique<store::RunWriter>(options.output)};
  outcome.first_row = outcome.writer->run().result_count();
  note_all(outcome.writer->notes());
  keep_default(plan, outcome.writer->run());
  if (!plan.unreferenced.empty()) {
    observer.note(fmt::format(
        "there is no reference for {}, so results are verified against the output of the default "
        "configuration ({}), which is assumed to be right",
        fmt::join(plan.unreferenced, ", "),
        to_text(plan.problem.parameters, plan.search.default_configuration)));
  }
  note_all(staleness_notes(outcome.writer->run(), plan.problem, classes_in(devices)));
  note_all(add_stale_results(plan, outcome.writer->run(), classes_in(devices)));
  Session(options, plan, devices, cluster, observer, outcome).run(since_start);
  return outcome;
}

}  // namespace portune::orchestrator
