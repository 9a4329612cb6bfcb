#include "orchestrator/tuning/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/heats.hpp"
#include "core/results/class_labels.hpp"
#include "core/space/activity.hpp"
#include "core/support/overloaded.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/scheduler/scheduler.hpp"
#include "orchestrator/tuning/recorder.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

constexpr Seconds progress_interval{0.2};
/// Past this, a run without a budget or a time limit is probably a slip.
constexpr std::uint64_t large_search = 100'000;

/// A job for each compiler, one to time and one ready. As many again keep the compilers from ever
/// waiting, but a search that learns would have to propose them blind. Offline compilers start
/// at once, and get through several jobs each while the executor is still opening the device.
std::uint32_t depth_for(const worker::PlacedDevice& device, const Search& search) {
  const std::uint32_t ahead = device.info.compiles_offline ? 4 : 2;
  return (search.adapts() ? 1 : ahead) * device.compilers + 2;
}

std::string strategy_of(const TuningPlan& plan, Agenda::Kind kind) {
  if (kind == Agenda::Kind::search) {
    return plan.search.strategy;
  }
  return kind == Agenda::Kind::heat ? analysis::heat_strategy : analysis::recheck_strategy;
}

/// A heat asks nothing of its strategy, so it gets one that costs nothing.
SearchPlan search_of(const TuningPlan& plan, Agenda::Kind kind) {
  if (kind == Agenda::Kind::search) {
    return plan.search;
  }
  return {.strategy = "exhaustive", .default_configuration = plan.search.default_configuration};
}

/// Carries events to the scheduler, and its decisions to the store and the workers.
class Session {
 public:
  Session(const TuningPlan& plan, const Agenda& agenda, Campaign& campaign)
      : m_plan(plan),
        m_agenda(agenda),
        m_campaign(campaign),
        m_observer(campaign.observer),
        m_fleet(campaign.fleet),
        m_recorder(campaign.writer, plan, m_fleet.devices(), campaign.command_line,
                   strategy_of(plan, agenda.kind)),
        m_scheduler(plan.space, search_of(plan, agenda.kind),
                    plan.briefing.settings.launch_timeout),
        m_outcome{.problem = m_recorder.problem(),
                  .first_row = campaign.writer.run().result_count()} {
    // A heat finds its few programs in the runtime's cache, sooner than compilers could start.
    m_fleet.brief(plan.briefing,
                  is_heat() ? Fleet::Compilers::where_uncached : Fleet::Compilers::as_planned);
    form_teams(classes_in(m_fleet.devices()));
  }

  [[nodiscard]] SessionOutcome run() {
    const Stopwatch& since_start = m_campaign.since_start;
    m_outcome.starting = since_start.elapsed();
    if (!is_heat() && !m_agenda.is_sequel) {
      introduce_search();
    }
    Stopwatch stage;
    Stopwatch since_progress;
    for (act(); !m_scheduler.is_finished() && stop_signal() == 0; act()) {
      (is_searching() ? m_outcome.searching : m_outcome.racing) += stage.lap();
      if (m_agenda.deadlines && !keep_time(since_start.elapsed(), *m_agenda.deadlines)) {
        break;
      }
      if (m_recorder.save_if_due() && !is_heat() && since_progress.elapsed() >= progress_interval) {
        m_observer.progress(progress(), since_start.elapsed());
        since_progress.lap();
      }
      handle(m_campaign.cluster.exchange());
    }
    wind_up();
    m_outcome.ending = stage.lap();
    return std::move(m_outcome);
  }

 private:
  [[nodiscard]] bool is_heat() const { return m_agenda.kind != Agenda::Kind::search; }

  void form_teams(const std::vector<DeviceClass>& classes) {
    for (const std::string& label : class_labels(classes)) {
      m_outcome.classes.push_back({label});
    }
    std::vector<std::vector<Slot>> staffed(classes.size());
    for (const PlannedDevice& device : m_fleet.devices()) {
      const Slot slot = device.placed.slot;
      const auto team = static_cast<std::size_t>(
          std::ranges::find(classes, device.placed.info.device_class) - classes.begin());
      if (m_outcome.classes[team].devices++ == 0) {
        prepare(m_scheduler.add_team().search(), team, device);
      }
      m_scheduler.add_device(team, depth_for(device.placed, m_scheduler.teams()[team].search()));
      m_teams.push_back(team);
      if (m_fleet.is_staffed(slot)) {
        staffed[team].push_back(slot);
      } else {
        m_scheduler.leave(slot, false);
      }
    }
    for (const std::vector<Slot>& slots : staffed) {
      if (is_heat() && !slots.empty()) {
        m_scheduler.race_on(slots[m_agenda.turn % slots.size()]);
      }
    }
    if (m_campaign.writer.was_interrupted() && !m_agenda.is_past_danger) {
      m_scheduler.take_care();
    }
  }

  void prepare(Search& search, std::size_t team, const PlannedDevice& device) {
    restore(search, m_campaign.writer.run(), m_recorder.problem(), device, m_plan);
    m_outcome.classes[team].reused = search.settled();
    if (is_heat()) {
      search.hold_heat(m_agenda.entrants.at(team));
    } else if (!m_agenda.entrants.empty()) {
      search.start_with(m_agenda.entrants.at(team));
    }
    if (team < m_agenda.excluded.size() && !m_agenda.excluded[team].empty()) {
      search.exclude(m_agenda.excluded[team]);
    }
  }

  void introduce_search() {
    if (const Search& search = m_scheduler.teams().front().search();
        !m_plan.search.budget && !m_agenda.deadlines && !search.stops_itself() &&
        search.target() > large_search) {
      m_observer.note(
          fmt::format("with neither --budget nor --time-limit, all {} configurations are tried",
                      search.target()));
    }
    m_observer.begin(m_plan, progress());
  }

  void wind_up() {
    // A launcher that passes a signal on kills soon after, so save before waiting for anyone.
    m_campaign.writer.commit();
    if (m_agenda.is_last) {
      handle(m_campaign.cluster.dismiss());
    } else {
      m_campaign.cluster.recess();
    }
    Decisions last = m_scheduler.decide();
    last.attempts.clear();
    m_recorder.record(last);
    m_campaign.writer.commit();
    progress();
  }

  /// False once the time is up.
  bool keep_time(Seconds elapsed, const Deadlines& deadlines) {
    m_scheduler.keep_time((elapsed - m_outcome.starting) / (deadlines.search - m_outcome.starting));
    const auto has_result = [](const Team& team) { return team.search().settled() > 0; };
    if (elapsed >= deadlines.search && is_searching() &&
        std::ranges::any_of(m_scheduler.teams(), has_result) &&
        !std::exchange(m_outcome.out_of_time, true)) {
      m_scheduler.stop_search();
    }
    m_outcome.out_of_time = m_outcome.out_of_time || elapsed >= deadlines.end;
    return elapsed < deadlines.end;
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
    if (m_campaign.noted.emplace(m_plan.problem.name, text).second) {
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
      progress.best_cost.reset();
      if (const auto best = team.search().leaderboard().entries(); !best.empty()) {
        progress.best_cost = best.front().cost;
        progress.best_configuration =
            active_assignments(m_plan.space.definition(), best.front().configuration);
      }
    }
    return m_outcome.classes;
  }

  const TuningPlan& m_plan;
  const Agenda& m_agenda;
  Campaign& m_campaign;
  Observer& m_observer;
  Fleet& m_fleet;
  Recorder m_recorder;
  Scheduler m_scheduler;
  SessionOutcome m_outcome;
  /// By slot.
  std::vector<std::size_t> m_teams;
};

}  // namespace

SessionOutcome run_session(const TuningPlan& plan, const Agenda& agenda, Campaign& campaign) {
  return Session(plan, agenda, campaign).run();
}

}  // namespace portune::orchestrator
