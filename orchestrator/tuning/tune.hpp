// The root's part of `portune tune`.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/tuning/options.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {

/// How one class of devices is getting on. It counts only what is in the journal.
struct ClassProgress {
  std::string label;
  std::size_t devices = 0;
  std::uint64_t target = 0;
  /// If so, the target is only an estimate.
  bool stops_itself = false;
  /// Why the strategy ended the search, if it did.
  std::string reason_to_stop;
  std::uint64_t settled = 0;
  /// Of those settled.
  std::uint64_t failed = 0;
  std::uint64_t reused = 0;
  std::optional<double> best_ms;
  std::string best_configuration;
  bool racing = false;
  bool complete = false;
  bool has_devices = true;
  worker::Costs costs;
  /// Why its last device was given up.
  std::optional<worker::DeviceLost> loss;
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void note(const std::string& text) = 0;
  virtual void begin(const TuningPlan& plan, std::span<const ClassProgress> classes) = 0;
  /// Called several times a second.
  virtual void progress(std::span<const ClassProgress> classes, Seconds elapsed) = 0;
};

struct TuneOutcome {
  /// Holds the whole run, all of it saved.
  std::unique_ptr<store::RunWriter> writer;
  ProblemId problem = 0;
  /// This session's results begin here.
  Row first_row = 0;
  std::vector<ClassProgress> classes;
  bool out_of_time = false;
  /// With TuningPlan::alone: file names and contents for each of `classes`.
  std::map<std::size_t, std::map<std::string, std::string>> kept;

  /// Wall time, in the order in which it was spent.
  Seconds starting{};
  Seconds searching{};
  Seconds racing{};
  Seconds ending{};
};

/// Returns when the work is done, the time is up, no device is left or a stop signal has come.
/// `since_start` has been running since the program began, and the time limit goes by it. The
/// plan's default may give way to that of an earlier session.
[[nodiscard]] TuneOutcome tune(const TuneOptions& options, TuningPlan& plan, Cluster& cluster,
                               Observer& observer, const Stopwatch& since_start);

}  // namespace portune::orchestrator
