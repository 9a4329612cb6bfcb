#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/goal.hpp"
#include "orchestrator/strategies/trials.hpp"
#include "portune/work.hpp"

namespace portune::orchestrator {

struct SearchPlan {
  std::string strategy = "auto";
  std::uint64_t seed = 0;
  /// How many configurations each class is to have results for, earlier ones included.
  std::optional<std::uint64_t> budget;
  /// Tried first, if it is in the space.
  Values default_configuration;
  /// Whether finalists race at the end.
  bool finals = true;
  /// Whether a pipeline's independent groups of parameters are searched as one space all the same.
  bool joint = false;
  /// Earlier runs, for the strategy to learn from. They settle nothing.
  std::vector<std::shared_ptr<const Trials>> priors;

  analysis::Goal goal;
  /// Whether every configuration's energy is read, whatever the goal and the estimates.
  bool meter_all = false;
  /// Whether a metric that is no part of the goal wants readings, which are rationed as usual.
  bool meter_some = false;
  /// The problem's, for estimates of power.
  std::optional<Work> work;

  [[nodiscard]] bool needs_meter() const { return meter_all || meter_some || goal.needs_meter(); }
};

}  // namespace portune::orchestrator
