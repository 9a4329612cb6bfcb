#include "orchestrator/tuning/recorder.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/results/session_terms.hpp"
#include "orchestrator/tuning/device_records.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

/// The pause after a commit, as a multiple of its duration, so a slow disk makes groups larger.
constexpr int pause_factor = 20;
constexpr Seconds longest_pause{1};

ProblemId find_or_add(store::RunWriter& writer, const ProblemRecord& problem) {
  if (const std::optional<ProblemId> known = find_version(writer.run(), problem)) {
    return *known;
  }
  writer.add(problem);
  return static_cast<ProblemId>(writer.run().problems().size() - 1);
}

std::vector<GroupLimits> group_limits(std::span<const PlannedDevice> devices) {
  std::vector<GroupLimits> all;
  for (const PlannedDevice& device : devices) {
    const DeviceLimits& limits = device.placed.info.limits;
    all.push_back({static_cast<std::int64_t>(limits.local_bytes), limits.group_items});
  }
  return all;
}

}  // namespace

Recorder::Recorder(store::RunWriter& writer, const TuningPlan& plan,
                   std::span<const PlannedDevice> devices,
                   const std::vector<std::string>& command_line, const std::string& strategy)
    : m_writer(writer),
      m_problem(find_or_add(writer, plan.problem)),
      m_session(static_cast<SessionId>(writer.run().sessions().size())),
      m_devices(record_devices(writer, devices)) {
  SessionRecord session{
      .problem = m_problem,
      .started = Seconds(std::chrono::system_clock::now().time_since_epoch()).count(),
      .version = PORTUNE_VERSION,
      .command = command_line,
      .strategy = strategy,
      .seed = plan.search.seed,
      .launch_timeout_s = plan.briefing.settings.launch_timeout.count(),
      .compile_timeout_s = plan.briefing.settings.compile_timeout.count(),
      .devices = m_devices,
      .default_configuration = plan.search.default_configuration,
      .verified_against = verified_against(plan),
      .files = plan.briefing.bundle.files,
      .excluded_rows = excluded_rows(writer.run(), m_problem, plan.allowed)};
  store_limits(group_limits(devices), session);
  writer.add(session);
  if (const analysis::Goal& goal = plan.search.goal; !goal.is_plain()) {
    writer.add(GoalRecord{m_session, goal.objective_text(), goal.limit_texts()});
  }
  if (const auto metrics = plan.search.goal.derived().definitions(); !metrics.empty()) {
    writer.add(MetricsRecord{m_session, false, {metrics.begin(), metrics.end()}});
  }
  writer.commit();
}

void Recorder::record(Decisions& decisions) {
  const double elapsed_s = m_since_start.elapsed().count();
  for (Decisions::Result& result : decisions.results) {
    m_writer.add(ResultRecord{m_session, m_devices[result.slot], std::move(result.configuration),
                              result.final_round, elapsed_s, std::move(result.measurement)});
    m_unsaved = true;
  }
  for (Decisions::Attempt& attempt : decisions.attempts) {
    m_writer.add(
        AttemptRecord{m_session, m_devices[attempt.slot], std::move(attempt.configuration)});
  }
  if (!decisions.attempts.empty()) {
    m_writer.commit();
  }
}

bool Recorder::save_if_due() {
  if (m_unsaved && m_since_commit.elapsed() >= m_commit_interval) {
    m_since_commit.lap();
    m_writer.commit();
    m_commit_interval = std::min(pause_factor * m_since_commit.lap(), longest_pause);
    m_unsaved = false;
  }
  m_writer.snapshot_if_due();
  return !m_unsaved;
}

}  // namespace portune::orchestrator
