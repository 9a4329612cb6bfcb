#include "orchestrator/tuning/counting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "core/error.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/tuning/resume.hpp"
#include "worker/simulation/oclgrind.hpp"
#include "worker/simulation/simulator_pool.hpp"

namespace portune::orchestrator {
namespace {

/// So many in a row are the fault of the problem, not of its configurations.
constexpr std::size_t most_failures_in_a_row = 5;

bool has_opencl(const TuningPlan& plan) {
  return std::ranges::count(plan.briefing.languages, Language::opencl) > 0;
}

/// Empty if the problem can be counted here.
std::string obstacle_to_counting(const TuningPlan& plan) {
  return has_opencl(plan) ? worker::obstacle_to_simulation()
                          : "Oclgrind runs only OpenCL kernels, and the problem has none";
}

/// Each class's winner, the default, and then the rest by their best rank on any class.
std::vector<Values> by_importance(const Run& run, ProblemId problem) {
  std::multimap<std::size_t, Row> ranked;
  for (const analysis::Standing& standing : analysis::standings(run, problem)) {
    if (standing.winner) {
      ranked.emplace(0, standing.winner->row);
    }
    if (standing.default_timing) {
      ranked.emplace(1, standing.default_timing->row);
    }
    std::vector<Row> rows = analysis::current_rows(run, problem, standing.device_class);
    std::erase_if(rows, [&](Row row) { return run.status(row) != Status::ok; });
    std::ranges::sort(rows, {}, [&](Row row) { return run.time_ms(row); });
    for (std::size_t rank = 2; const Row row : rows) {
      ranked.emplace(rank++, row);
    }
  }
  std::vector<Values> configurations;
  std::set<Values> seen;
  for (const auto& [rank, row] : ranked) {
    if (const auto [entry, is_new] = seen.insert(run.configuration(row)); is_new) {
      configurations.push_back(*entry);
    }
  }
  return configurations;
}

class Counting {
 public:
  Counting(const TuningPlan& plan, ProblemId problem, store::RunWriter& writer, Observer& observer)
      : m_plan(plan), m_problem(problem), m_writer(writer), m_observer(observer) {}

  CountingOutcome run(Cluster& cluster, std::optional<Seconds> deadline,
                      const Stopwatch& since_start);

 private:
  [[nodiscard]] std::deque<Values> uncounted();
  void take(worker::SimulatorPool::Finding finding);
  void report_progress();
  void report_ending();

  const TuningPlan& m_plan;
  ProblemId m_problem;
  store::RunWriter& m_writer;
  Observer& m_observer;
  CountingOutcome m_outcome;
  std::size_t m_failures_in_a_row = 0;
  std::string m_first_failure;
  bool m_has_complained = false;
  Stopwatch m_watch;
  Seconds m_next_report{10};
};

CountingOutcome Counting::run(Cluster& cluster, std::optional<Seconds> deadline,
                              const Stopwatch& since_start) {
  // For ending the children and writing the file.
  constexpr Seconds closing_time{0.5};
  std::deque<Values> configurations = uncounted();
  m_outcome.left = configurations.size();
  if (configurations.empty()) {
    return m_outcome;
  }
  worker::SimulatorPool pool(m_plan.briefing.bundle, std::move(configurations));
  while (!pool.is_done() && stop_signal() == 0 && m_failures_in_a_row < most_failures_in_a_row &&
         (!deadline || since_start.elapsed() + closing_time < *deadline)) {
    for (worker::SimulatorPool::Finding& finding : pool.advance()) {
      take(std::move(finding));
    }
    // The other ranks wait to be released, and would give up on a silent root.
    std::ignore = cluster.exchange();
    m_writer.commit();
    m_writer.snapshot_if_due();
    report_progress();
  }
  report_ending();
  return m_outcome;
}

std::deque<Values> Counting::uncounted() {
  const Run& run = m_writer.run();
  const auto counted = stored_counts(run, m_problem);
  std::deque<Values> configurations;
  for (Values& configuration : by_importance(run, m_problem)) {
    if (counted.contains(configuration)) {
      ++m_outcome.counted_before;
    } else if (m_plan.space.find(configuration)) {
      configurations.push_back(std::move(configuration));
    }
  }
  return configurations;
}

void Counting::take(worker::SimulatorPool::Finding finding) {
  --m_outcome.left;
  const std::string name = to_text(m_plan.problem.parameters, finding.configuration);
  if (const auto* reason = std::get_if<std::string>(&finding.outcome)) {
    ++m_failures_in_a_row;
    if (m_outcome.failed++ == 0) {
      m_first_failure = fmt::format("{}: {}", name, *reason);
    }
    return;
  }
  auto& simulated = std::get<worker::reply::Simulated>(finding.outcome);
  if (!simulated.complaint.empty() && !std::exchange(m_has_complained, true)) {
    m_observer.note(fmt::format("Oclgrind finds fault with {}: {}", name, simulated.complaint));
  }
  // They join the latest session, since a new one would have no devices, default or results.
  const SessionId session = analysis::latest_session_id(m_writer.run(), m_problem);
  m_writer.add(CountRecord{session, std::move(finding.configuration), std::move(simulated.sizes),
                           std::move(simulated.counters)});
  ++m_outcome.counted;
  m_failures_in_a_row = 0;
}

void Counting::report_progress() {
  if (m_watch.elapsed() >= m_next_report) {
    m_next_report += std::min(m_next_report, Seconds(300));
    m_observer.note(fmt::format("counting under Oclgrind: {} done, {} to go", m_outcome.counted,
                                m_outcome.left));
  }
}

void Counting::report_ending() {
  const auto [before, counted, failed, left] = m_outcome;
  std::string text = fmt::format("Oclgrind counted {} of {} configurations in {}", counted,
                                 counted + failed + left, to_text(m_watch.elapsed()));
  if (failed > 0) {
    text += fmt::format("; it failed on {}, first on {}", failed, m_first_failure);
  }
  if (left > 0) {
    text += m_failures_in_a_row >= most_failures_in_a_row ? "; the rest were not tried"
                                                          : "; --count-only goes on with the rest";
  }
  m_observer.note(text);
}

}  // namespace

std::map<Values, std::vector<Counter>> stored_counts(const Run& run, ProblemId problem) {
  std::map<Values, std::vector<Counter>> counts;
  for (const CountRecord& count : run.counts()) {
    if (run.sessions()[count.session].problem == problem) {
      counts[count.configuration] = count.counters;
    }
  }
  return counts;
}

Seconds search_time(const TuningPlan& plan) {
  constexpr double share_for_counting = 0.2;
  const bool counts = plan.briefing.settings.counters && obstacle_to_counting(plan).empty();
  return *plan.time_limit * (counts ? 1 - share_for_counting : 1);
}

void count_operations(const TuningPlan& plan, ProblemId problem, std::optional<Seconds> deadline,
                      const Campaign& campaign) {
  if (const std::string obstacle = obstacle_to_counting(plan); !obstacle.empty()) {
    campaign.observer.note(fmt::format(
        "device-independent counters are absent: {}{}", obstacle,
        has_opencl(plan) ? "; --count-only adds them to the run on a machine that has it" : ""));
  } else if (stop_signal() == 0) {
    Counting(plan, problem, campaign.writer, campaign.observer)
        .run(campaign.cluster, deadline, campaign.since_start);
  }
}

CountingOutcome count_stored(const TuningPlan& plan, const std::filesystem::path& run,
                             Cluster& cluster, Observer& observer, const Stopwatch& since_start) {
  // The file is read first, because a writer would create one that is missing.
  if (const Run stored = store::read_run(run); !find_version(stored, plan.problem)) {
    observer.note_all(staleness_notes(stored, plan, {}));
    throw InputError(fmt::format("--count-only: {} has no results of {} as it is here",
                                 run.string(), plan.problem.name));
  }
  const std::string obstacle = obstacle_to_counting(plan);
  if (!has_opencl(plan)) {
    throw InputError("--count-only: " + obstacle);
  }
  if (!obstacle.empty()) {
    throw SystemError("--count-only: " + obstacle);
  }
  store::RunWriter writer(run);
  observer.note_all(writer.notes());
  const CountingOutcome outcome =
      Counting(plan, find_version(writer.run(), plan.problem).value(), writer, observer)
          .run(cluster, plan.time_limit, since_start);
  writer.close();
  return outcome;
}

}  // namespace portune::orchestrator
