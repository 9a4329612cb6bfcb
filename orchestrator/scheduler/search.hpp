#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/space/groups.hpp"
#include "orchestrator/scheduler/compile_costs.hpp"
#include "orchestrator/scheduler/leaderboard.hpp"
#include "orchestrator/scheduler/search_plan.hpp"
#include "orchestrator/strategies/strategy.hpp"
#include "worker/settings.hpp"

namespace portune::orchestrator {

class Appraiser;
class MeterQueue;

/// The groups of parameters that are searched one after another; none if the space is one whole.
[[nodiscard]] std::vector<ParameterGroup> separate_groups(const Space& space,
                                                          const SearchPlan& plan);

/// What one class of devices has tried and is yet to try. It knows nothing of devices.
class Search {
 public:
  /// A configuration that is running this often when its rank dies is taken for the cause.
  static constexpr int most_fatal_attempts = 3;

  Search(const Space& space, const SearchPlan& plan);
  // Its strategy refers to its trials.
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// Lets the strategy see the results of another class as they come. `other` must outlive this.
  void learn_from(const Search& other) { m_elsewhere.push_back(&other.m_trials); }

  /// As Appraiser::calibrate. Call it before the stored results are recorded.
  void calibrate(std::span<const Counter> attributes,
                 std::map<Values, std::vector<Counter>> counts = {});
  /// Has these tried next after the default, as far as the budget goes.
  void start_with(std::span<const Values> configurations);
  /// Leaves out the points whose flag is set, unless they have a result or are to be started with.
  void exclude(std::vector<bool> excluded);
  /// Has these points measured once more before all else, whatever the budget.
  void measure_again(std::vector<PointIndex> points);
  /// Puts one race of `lineup` in the place of the search and its finals. Those that have no result
  /// are tried first, and one that fails drops out. Call it after the stored results are recorded.
  void hold_heat(std::vector<Values> lineup);

  /// The next point that has neither a result nor been given out. `width` is how many the
  /// class has in flight at once.
  [[nodiscard]] std::optional<PointIndex> next(std::size_t width);
  /// The next point that has been timed and is worth a reading of its energy, unless `most` are
  /// being read already.
  [[nodiscard]] std::optional<PointIndex> next_reading(std::size_t most);
  /// For when all are timed: makes `next_reading` give all that are still worth it. False if none.
  [[nodiscard]] bool begin_last_readings();
  /// As Strategy::keep_time.
  void keep_time(double share) { m_strategy->keep_time(share); }
  /// Makes `next` give nothing from now on.
  void stop();
  [[nodiscard]] bool is_stopped() const { return m_stopped; }
  /// Why the strategy has ended the search short of its target; empty if it has not.
  [[nodiscard]] std::string reason_to_stop() const;

  /// A result, new or stored, which settles the configuration.
  void record(const Values& configuration, std::uint32_t round, const Measurement& measurement);
  /// Likewise, where there is only a time. A failure has none.
  void record(const Values& configuration, std::uint32_t round, std::optional<double> time_ms);
  /// As Leaderboard::skip_round.
  void skip_round(std::uint32_t round);
  void record_compile_time(const Values& configuration, double compile_ms);
  /// Notes that a rank died, or a session ended, while it ran. That makes it a suspect.
  void record_fatal_attempt(PointIndex point);

  struct Suspect {
    PointIndex point = 0;
    int attempts = 0;
  };
  /// Suspects are kept until all else is safe. It stays one until it has a result.
  [[nodiscard]] std::optional<Suspect> next_suspect() const;

  /// By the goal.
  [[nodiscard]] const Leaderboard& leaderboard() const;
  /// By time, whatever the goal.
  [[nodiscard]] const Leaderboard& fastest() const { return m_fastest; }
  [[nodiscard]] std::vector<Values> next_race() const;
  [[nodiscard]] worker::TimesToBeat to_beat() const;

  /// How many results it is to have. That moves during the search if the strategy stops by itself.
  [[nodiscard]] std::uint64_t target() const;
  [[nodiscard]] bool stops_itself() const { return m_strategy->horizon().has_value(); }
  /// Whether its proposals get worse for being made early.
  [[nodiscard]] bool adapts() const { return m_strategy->adapts(); }
  [[nodiscard]] std::uint64_t settled() const {
    return m_trials.results().size() + m_unappraised.size();
  }
  [[nodiscard]] std::uint64_t failed() const { return m_failed; }

 private:
  [[nodiscard]] std::optional<PointIndex> propose();
  void plan_last_stretch();
  void tell(const Trial& trial);

  const Space& m_space;
  /// A suspect counts as in flight, and so does a point that is unappraised.
  Trials m_trials;
  std::vector<std::shared_ptr<const Trials>> m_priors;
  std::vector<const Trials*> m_elsewhere;
  std::unique_ptr<Strategy> m_strategy;
  /// To be measured again, with the next one last.
  std::vector<PointIndex> m_again;
  /// They go before the strategy's proposals.
  std::deque<PointIndex> m_openers;
  /// In a heat, who is yet to race.
  std::optional<std::vector<Values>> m_lineup;
  std::uint64_t m_target;
  bool m_finals;
  bool m_stopped = false;

  std::set<PointIndex> m_raced;
  std::map<PointIndex, int> m_suspects;
  /// In flight but not yet given out, with the next one last.
  std::vector<PointIndex> m_last_stretch;
  CompileCosts m_compile_costs;
  std::uint64_t m_failed = 0;
  Leaderboard m_fastest;

  /// Null if only time matters.
  std::unique_ptr<Appraiser> m_appraiser;
  /// The appraiser's, if it has one.
  MeterQueue* m_meter_queue = nullptr;
  /// They have a result, and their cost waits for a reading.
  std::set<PointIndex> m_unappraised;
};

}  // namespace portune::orchestrator
