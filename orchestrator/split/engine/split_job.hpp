// One job on the devices of any ranks, as the root sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/balance/job.hpp"
#include "core/error.hpp"
#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "worker/split/outline.hpp"
#include "worker/split/part_times.hpp"

namespace portune::orchestrator {

namespace balance = analysis::balance;

class Crew;

/// How many slices each part has, in order along the axis. A part with none is idle.
using Split = balance::Shares;

struct JobPart {
  /// A position in DevicePlan::devices.
  worker::Slot device = 0;
  Values configuration;
};

/// The steps since the last checkpoint.
struct Checkpoint {
  std::int64_t first_step = 0;
  /// The next to run.
  std::int64_t step = 0;
  Split split;
  std::vector<worker::PartTimes> parts;
  /// What each part took for each of the first steps, without waiting. Empty for one that exchanged
  /// nothing.
  std::vector<std::vector<double>> steps_ms;
};

struct Course {
  /// Where it differs from the last, slices move. Parts may fall idle, or join.
  Split split;
  /// Until the next checkpoint.
  std::int64_t steps = 1;
};

struct RunOptions {
  /// Only so many of the plan's steps. Such a run cannot be verified, and its split may leave the
  /// end of the axis out.
  std::optional<std::int64_t> steps;
  /// Whether the time includes loading each part's inputs from its host (what it holds of all
  /// buffers that are not write-only), and bringing its slices of the checked outputs back.
  bool host_transfers = false;
  /// Whether divisible phases compute their boundaries first, and the rest while halos travel.
  bool overlap = false;
  /// Called after `first_checkpoint` steps, and then when it asks, but not after the last step. The
  /// parts stand still meanwhile, and the clock runs.
  std::function<Course(const Checkpoint&)> steer;
  std::int64_t first_checkpoint = 1;
};

struct RunReport {
  /// From when the parts start together until the last is done.
  Milliseconds wall{};
  std::int64_t steps = 0;
  /// When the run ended.
  Split split;
  std::uint32_t moves = 0;
  std::vector<worker::PartTimes> parts;
};

struct Verdict {
  /// As "the reference". Empty if there was nothing to compare with.
  std::string against;
  /// The first wrong output or stray write.
  std::optional<std::string> fault;
  /// For the user: what weakens the check, or why there was none.
  std::vector<std::string> notes;
};

/// A part's executor, kernel or rank failed. The message names the device.
class PartFailure : public SystemError {
 public:
  PartFailure(std::size_t part, const std::string& device, const std::string& cause,
              Status status = Status::runtime_failed)
      : SystemError(device + ": " + cause), m_part(part), m_cause(cause), m_status(status) {}

  [[nodiscard]] std::size_t part() const { return m_part; }
  /// The message without the device.
  [[nodiscard]] const std::string& cause() const { return m_cause; }
  /// Such a configuration only does not suit the device, where a crash or a hang is the job's
  /// failure.
  [[nodiscard]] bool was_never_launched() const {
    return m_status == Status::invalid || m_status == Status::compile_failed;
  }

 private:
  std::size_t m_part;
  std::string m_cause;
  Status m_status;
};

/// Keeps an executor on each part's device. After a phase, each part sends its neighbours their
/// halos, and every other part its copy of each reduced buffer.
///
/// A cluster has one job at a time. All functions throw PartFailure, InputError, or SystemError on
/// a stop signal; the job is then of no more use, though another may be opened.
class SplitJob {
 public:
  /// Opens the devices. The first run fills buffers and compiles, on all parts side by side. Throws
  /// InputError unless the configurations agree in every Parameter::uniform.
  SplitJob(Cluster& cluster, const DevicePlan& plan, const ProblemBundle& bundle,
           const std::vector<JobPart>& parts, const worker::MeasuringSettings& settings = {});
  SplitJob(const SplitJob&) = delete;
  SplitJob& operator=(const SplitJob&) = delete;
  /// Ends the executors.
  ~SplitJob();

  /// One for each part.
  [[nodiscard]] const std::vector<worker::Outline>& outlines() const { return m_outlines; }

  /// Runs from the initial data. Compiling and warming up stay outside the times.
  RunReport run(const Split& split, const RunOptions& options = {});
  /// Times a few steps with and without RunOptions::overlap, if it would make any difference.
  [[nodiscard]] bool overlap_pays(const Split& split);

  /// Checks the last run, which must have been whole, against the workload's reference. Outputs
  /// that have none are compared with those of a further run on one device, with the first of
  /// `baselines` that works there. Those are as in a Briefing, and the same in every call.
  [[nodiscard]] Verdict verify(const std::vector<Values>& baselines = {});
  /// What the last run left in each checked output, by BufferId. Other buffers are empty.
  [[nodiscard]] std::vector<std::string> outputs();

  /// From one part's executor to the other's, the way that halos take. It needs no run before it.
  [[nodiscard]] balance::Link measure_link(std::size_t first, std::size_t second);

 private:
  void require_valid(const Split& split, bool may_fall_short) const;
  /// Brings a run's outputs to the first part, and returns any stray write.
  std::optional<std::string> collect(const Split& split, const Values& configuration,
                                     bool as_baseline);
  /// Likewise for the last run, unless that has been done.
  void collect_outputs();
  /// Returns why there is no baseline that could show a fault of the last run, if so.
  std::optional<std::string> adopt_baseline(const std::vector<Values>& baselines);

  std::unique_ptr<Crew> m_crew;
  std::vector<worker::Outline> m_outlines;
  /// For each part.
  std::vector<std::int64_t> m_most_slices;
  /// The split in which the last run ended, if it was whole.
  std::optional<Split> m_finished;
  /// Whether the first part holds that run's outputs, and what was amiss with them.
  bool m_collected = false;
  std::optional<std::string> m_trespass;
  /// Its configuration, if one part did all of it.
  std::optional<Values> m_lone_configuration;
  std::optional<Values> m_baseline;
};

}  // namespace portune::orchestrator
