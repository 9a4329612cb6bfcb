// What the user is told while sessions run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "orchestrator/tuning/tuning_plan.hpp"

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
  /// The leader's score.
  std::optional<double> best_cost;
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

  void note_all(std::span<const std::string> texts) {
    for (const std::string& text : texts) {
      note(text);
    }
  }

  virtual void note(const std::string& text) = 0;
  /// Called as each search begins.
  virtual void begin(const TuningPlan& plan, std::span<const ClassProgress> classes) = 0;
  /// Called several times a second.
  virtual void progress(std::span<const ClassProgress> classes, Seconds elapsed) = 0;
};

}  // namespace portune::orchestrator
