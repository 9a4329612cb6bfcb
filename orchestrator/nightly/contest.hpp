// One workload's part of a night.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "orchestrator/nightly/night.hpp"
#include "orchestrator/tuning/session.hpp"

namespace portune::orchestrator {

struct Baseline {
  std::string path;
  Run run;
};

/// Loads the problem, whose settings must take in those of the flags. `job` names the night's
/// scratch folders. Throws if the workload is broken.
[[nodiscard]] TuningPlan plan_entry(const SuiteEntry& entry, const NightOptions& options,
                                    const std::string& job);

class Contest {
 public:
  /// `heats` is how many each class is to have, and as many rechecks if it looks slow.
  Contest(TuningPlan plan, DevicePlan devices, std::span<const Baseline> baselines,
          std::optional<std::size_t> heats, Campaign& campaign);

  void search(std::optional<Deadlines> deadlines);
  /// One heat on each class that lacks any. It does nothing if none does.
  void hold_heat(std::optional<Seconds> end);
  /// Likewise a recheck, on each class that one of `comparisons` finds slow.
  void hold_recheck(std::span<const analysis::Comparison> comparisons, std::optional<Seconds> end);
  /// Counts the operations of its configurations under Oclgrind. It follows the search.
  void count(std::optional<Seconds> end);

  [[nodiscard]] const std::string& name() const { return m_plan.problem.name; }
  /// Whether its share of the time ended its search.
  [[nodiscard]] bool was_cut_short() const { return m_was_cut_short; }
  [[nodiscard]] std::size_t heats() const { return m_heats; }
  /// How long its latest heat took.
  [[nodiscard]] Seconds heat_time() const { return m_heat_time; }
  [[nodiscard]] std::vector<std::string> troubles() const;

 private:
  /// Nothing is held if no class has entrants.
  void race(Agenda agenda, std::optional<Seconds> end);
  SessionOutcome run(const Agenda& agenda);
  [[nodiscard]] std::vector<Values> lineup() const;
  /// The run's ids for the classes of its devices.
  [[nodiscard]] std::vector<ClassId> class_ids() const;

  TuningPlan m_plan;
  /// Those that can run its kernels.
  DevicePlan m_devices;
  std::size_t m_heats;
  Campaign& m_campaign;
  std::optional<Seconds> m_own_time_limit;
  /// By class of its devices.
  std::vector<std::vector<Values>> m_last_winners;
  /// Likewise; why its devices were lost, or nothing.
  std::vector<std::string> m_losses;
  ProblemId m_problem = 0;
  std::size_t m_races = 0;
  Seconds m_heat_time{};
  bool m_was_cut_short = false;
};

}  // namespace portune::orchestrator
