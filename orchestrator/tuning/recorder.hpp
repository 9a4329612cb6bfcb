#pragma once

#include <vector>

#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/scheduler/decisions.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {

/// Writes one session into a run.
class Recorder {
 public:
  /// Stores the problem, the devices and the session with its goal.
  Recorder(store::RunWriter& writer, const TuningPlan& plan, std::span<const PlannedDevice> devices,
           const std::vector<std::string>& command_line, const std::string& strategy);

  [[nodiscard]] ProblemId problem() const { return m_problem; }

  /// Takes the results and the attempts. Attempts are durable on return.
  void record(Decisions& decisions);
  /// Commits in groups, and keeps the HDF5 file fresh. True if all that was recorded is durable.
  bool save_if_due();

 private:
  store::RunWriter& m_writer;
  ProblemId m_problem = 0;
  SessionId m_session = 0;
  /// By slot.
  std::vector<DeviceId> m_devices;
  Stopwatch m_since_start;
  Stopwatch m_since_commit;
  Seconds m_commit_interval{};
  bool m_unsaved = false;
};

}  // namespace portune::orchestrator
