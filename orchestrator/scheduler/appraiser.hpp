#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "orchestrator/scheduler/leaderboard.hpp"
#include "orchestrator/scheduler/meter_queue.hpp"
#include "orchestrator/scheduler/search_plan.hpp"

namespace portune::orchestrator {

/// Judges the results of one class by a goal that is more than the least time. A strategy gets one
/// cost for each point, which may rest on an estimate. The leaderboard gets only what has been
/// measured, and meets the limits or misses them by no more than noise.
class Appraiser {
 public:
  /// `space` must outlive it.
  Appraiser(const Space& space, const SearchPlan& plan);
  // Its queue refers to its goal.
  Appraiser(const Appraiser&) = delete;
  Appraiser& operator=(const Appraiser&) = delete;

  /// Gives the power model what the probe found, and the counts that new results will lack.
  /// Without a probe, only readings inform estimates.
  void calibrate(std::span<const Counter> attributes,
                 std::map<Values, std::vector<Counter>> counts) {
    m_attributes.assign(attributes.begin(), attributes.end());
    m_counts = std::move(counts);
  }

  /// Returns the points whose cost this decides. One that is worth a reading has to wait for it.
  [[nodiscard]] std::vector<Trial> record(const Values& configuration, std::uint32_t round,
                                          const Measurement& measurement);

  [[nodiscard]] const analysis::Goal& goal() const { return m_goal; }
  /// By the goal's timer, what a configuration must beat to win. Infinite if a slower one can.
  [[nodiscard]] double time_to_beat() const;

  [[nodiscard]] Leaderboard& leaderboard() { return m_leaderboard; }
  [[nodiscard]] const Leaderboard& leaderboard() const { return m_leaderboard; }
  /// Null if nothing is to be read.
  [[nodiscard]] MeterQueue* meter_queue() { return m_meter_queue ? &*m_meter_queue : nullptr; }

 private:
  [[nodiscard]] MeterQueue::Modelled model(const Values& configuration,
                                           const Measurement& measurement) const;
  [[nodiscard]] std::optional<double> cost_of(const std::optional<analysis::Merit>& merit) const;

  const Space& m_space;
  analysis::Goal m_goal;
  std::optional<Work> m_work;
  std::vector<Counter> m_attributes;
  std::map<Values, std::vector<Counter>> m_counts;
  /// The latest of each figure of each valid configuration.
  std::map<Values, Figures> m_known;
  Leaderboard m_leaderboard;
  std::optional<MeterQueue> m_meter_queue;
};

}  // namespace portune::orchestrator
