#include "orchestrator/replay/replay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "analysis/score.hpp"
#include "core/support/cpu_time.hpp"
#include "orchestrator/scheduler/scheduler.hpp"

namespace portune::orchestrator {
namespace {

constexpr Seconds reading_time{1};

/// Devices that answer from a table, on a simulated clock.
class TableDevices {
 public:
  TableDevices(const RecordedTable& table, const ReplaySettings& settings)
      : m_table(table), m_recorded_costs(settings.recorded_costs), m_free_at(settings.in_flight) {}

  void start(Slot slot, const worker::Job& job) {
    const Row row = m_table.rows()[m_table.space().find(job.configurations.front()).value()];
    Measurement recorded = m_table.measurement(row);
    const bool searching = job.kind == worker::Job::Kind::search;
    const bool reading = job.meter && recorded.status == Status::ok;
    if (!reading) {
      std::erase_if(recorded.counters,
                    [](const Counter& counter) { return analysis::is_metered(counter.name); });
    }
    m_readings += reading ? 1 : 0;
    // A checkup is no evaluation. It takes no time, or it would hold back the failure before it.
    m_free_at[slot] = std::max(m_free_at[slot], m_now) +
                      (searching ? cost_of(recorded) : Seconds()) +
                      (reading ? reading_time : Seconds());
    m_running.emplace(m_free_at[slot], Running{{slot, job.id, {{0, recorded}}},
                                               searching ? std::optional(row) : std::nullopt});
  }

  [[nodiscard]] bool is_busy() const { return !m_running.empty(); }
  [[nodiscard]] Seconds now() const { return m_now; }
  [[nodiscard]] const std::vector<Row>& evaluated() const { return m_evaluated; }
  [[nodiscard]] std::size_t readings() const { return m_readings; }

  /// Moves the clock on to the next job's end.
  [[nodiscard]] worker::Completion finish_next() {
    auto next = m_running.extract(m_running.begin());
    m_now = next.key();
    if (next.mapped().evaluation) {
      m_evaluated.push_back(*next.mapped().evaluation);
    }
    return std::move(next.mapped().completion);
  }

 private:
  struct Running {
    worker::Completion completion;
    std::optional<Row> evaluation;
  };

  [[nodiscard]] Seconds cost_of(const Measurement& recorded) const {
    if (!m_recorded_costs) {
      return Seconds(1);
    }
    // fmax passes over what was not recorded.
    return Milliseconds(std::fmax(recorded.compile_ms, 0) +
                        std::fmax(std::fmax(recorded.benchmark_ms, recorded.time_ms), 0));
  }

  const RecordedTable& m_table;
  bool m_recorded_costs;
  Seconds m_now{};
  /// By slot.
  std::vector<Seconds> m_free_at;
  /// By their ends.
  std::multimap<Seconds, Running> m_running;
  std::vector<Row> m_evaluated;
  std::size_t m_readings = 0;
};

}  // namespace

Replayed replay(const RecordedTable& table, SearchPlan plan, const ReplaySettings& settings) {
  const Seconds cpu_at_start = cpu_time();
  plan.finals = false;
  plan.work = table.run().problems()[table.problem()].work;
  Scheduler scheduler(table.space(), plan, Seconds(std::numeric_limits<double>::infinity()));
  Search& search = scheduler.add_team().search();
  search.calibrate(table.run().attributes_of(table.device_class()));
  for (std::uint32_t device = 0; device < settings.in_flight; ++device) {
    scheduler.add_device(0, 1);
  }

  TableDevices devices(table, settings);
  const auto dispatch = [&] {
    for (const auto& [slot, message] : scheduler.decide().messages) {
      // A recall is in vain, since every job starts at once.
      if (const auto* const lease = std::get_if<worker::Lease>(&message)) {
        for (const worker::Job& job : lease->jobs) {
          devices.start(slot, job);
        }
      }
    }
  };
  for (dispatch(); devices.is_busy(); dispatch()) {
    scheduler.receive(devices.finish_next());
  }

  Replayed replayed{.rows = devices.evaluated(),
                    .readings = devices.readings(),
                    .elapsed = settings.recorded_costs ? devices.now() : Seconds(),
                    .deciding = cpu_time() - cpu_at_start,
                    .reason_to_stop = search.reason_to_stop()};
  if (const std::span<const Leaderboard::Entry> best = search.leaderboard().entries();
      !best.empty()) {
    const double optimum = table.optimum(plan.goal).value();
    replayed.best = table.rows()[table.space().find(best.front().configuration).value()];
    replayed.score = analysis::efficiency(best.front().cost, optimum);
  }
  return replayed;
}

}  // namespace portune::orchestrator
