// One workload, open on all devices, and what each way of planning makes of it.
#pragma once

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "orchestrator/split/execution.hpp"

namespace portune::benchmarks {

/// The top of split_quality.cpp explains them.
struct CaseSettings {
  orchestrator::SplitOptions options{.pilot = true, .resident = true, .needs_all_devices = true};
  double sample_ms = 25;
  std::size_t laps = 11;
  std::string log = "/dev/null";
};

/// What one way of planning knows of the job.
struct Route {
  std::string name;
  orchestrator::Outlook outlook;
};

class Case {
 public:
  Case(CaseSettings settings, orchestrator::Cluster& cluster,
       std::span<const std::optional<worker::Inventory>> inventories);

  [[nodiscard]] const CaseSettings& settings() const { return m_settings; }
  /// By a pilot.
  [[nodiscard]] const orchestrator::SplitPlan& plan() const { return m_plan; }
  [[nodiscard]] std::span<const orchestrator::SquadMember> members() const {
    return m_plan.squad.members;
  }
  /// By a model and by tuning results, if all members have some, and last by the pilot.
  [[nodiscard]] std::vector<Route> routes() const;

  /// Whether only the job's first steps are timed.
  [[nodiscard]] bool is_sampled() const { return m_steps.has_value(); }
  /// What those take of a time for the whole job.
  [[nodiscard]] double sampled_ms(double job_ms) const;
  orchestrator::RunReport run(const orchestrator::Split& split, bool overlap);
  /// The whole job, as `portune run` would carry it out had it planned by that route.
  orchestrator::Execution execute(const Route& route, const orchestrator::Split& first,
                                  bool rebalance);
  /// With what each share takes while the other parts are idle.
  void print_parts(const orchestrator::Split& split, bool overlap);

 private:
  using SomeCosts = std::vector<std::optional<orchestrator::balance::Costs>>;

  [[nodiscard]] Route route_by(const std::string& name, const SomeCosts& costs) const;
  [[nodiscard]] SomeCosts left_out_costs(
      const std::optional<orchestrator::balance::Costs>& measured) const;

  CaseSettings m_settings;
  orchestrator::SplitSources m_sources;
  orchestrator::SplitPlan m_plan;
  std::optional<std::int64_t> m_steps;
  std::ofstream m_log;
};

/// By name, a time over the best that could be measured.
using Ratios = std::map<std::string, double>;

[[nodiscard]] Ratios compare_shares(Case& subject);
[[nodiscard]] Ratios compare_nodes(Case& subject);

inline void ignore_note(const std::string& /*text*/) {}

}  // namespace portune::benchmarks
