// The scheduler under goals that are derived, maximised or timed by the host.
#include <gmock/gmock.h>

#include <cmath>

#include "analysis/history.hpp"
#include "orchestrator/strategies/prior.hpp"
#include "tests/orchestrator/rig.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::Contains;
using ::testing::Not;

/// The objective may name `m`, which has that expression.
SearchPlan plan_with(const std::string& objective, const std::string& expression = "1",
                     const std::vector<std::string>& limits = {}) {
  return {
      .strategy = "exhaustive",
      .goal = analysis::Goal(objective, limits).with({{{"m", expression}}, {.parameters = {"x"}}})};
}

/// 0 is the fastest, and x / time peaks at 150.
Measurement quadratic(Slot /*slot*/, std::int64_t x, worker::Job::Kind /*kind*/) {
  const double time_ms = 1 + std::pow(static_cast<double>(x) / 150, 2);
  return {.time_ms = time_ms, .wall_ms = 100 - time_ms};
}

std::int64_t champion_of(const Rig& rig) {
  const Leaderboard::Entry best = rig.searches[0]->leaderboard().entries().front();
  return best.round > 0 ? x_of(best.configuration) : -1;
}

TEST(MetricGoals, SearchesCloseInOnASlowerWinnerWhateverTheSignAndScale) {
  for (const auto& [objective, expression] : {std::pair("max:m", "x/time_ms"),
                                              {"max:m", "1e15*x/time_ms"},
                                              {"m", "-x/time_ms"},
                                              {"max:m", "x/time_ms-100"},
                                              {"m", "60-x/time_ms"}}) {
    SearchPlan plan = plan_with(objective, expression);
    plan.strategy = "auto";
    plan.budget = 30;
    Rig rig(1000, plan, {0}, 1);
    rig.behaviour = quadratic;
    rig.run();
    EXPECT_NEAR(static_cast<double>(champion_of(rig)), 150, 10) << expression;
  }
}

TEST(MetricGoals, ACostIsPositiveAndRisesWithTheScore) {
  for (const char* objective : {"m", "max:m"}) {
    double before = 0;
    for (const double score : {-1e15, -2.0, -1.0, -1e-12, 0.0, 1e-12, 1.0, 2.0, 1e15}) {
      const double cost = plan_with(objective).goal.cost_of(score);
      EXPECT_GT(cost, before) << objective << ' ' << score;
      before = cost;
    }
  }
}

TEST(MetricGoals, OnlyWhatCannotWinIsCutShort) {
  const auto incumbents = [](const SearchPlan& plan) {
    Rig rig(301, plan, {0});
    rig.behaviour = quadratic;
    rig.run();
    const worker::TimesToBeat times = rig.searches[0]->to_beat();
    return std::pair(times.kernels_ms, times.host_ms);
  };
  EXPECT_EQ(incumbents(plan_with("max:m", "5/time_ms")).first, 1);
  EXPECT_EQ(incumbents(plan_with("time", "x", {"m>=150"})).first, 2);
  EXPECT_EQ(incumbents(plan_with("wall_ms")), std::pair(1.0, 95.0));
  EXPECT_EQ(incumbents(plan_with("time", "1", {"wall_ms<=96"})).first, INFINITY);
  for (const char* expression : {"time_ms/(x+1)", "abs(time_ms-2)", "-time_ms"}) {
    EXPECT_EQ(incumbents(plan_with("m", expression)).first, INFINITY) << expression;
  }
}

TEST(MetricGoals, TheRunnersUpRaceThoughTheMetricCrossesZero) {
  Rig rig(10, plan_with("m", "time_ms-100.5"), {0});
  rig.run();
  EXPECT_EQ(rig.tried(1), all_below(3));
}

TEST(MetricGoals, AnUndefinedValueNeverRaces) {
  Rig rig(10, plan_with("max:m", "1/x"), {0});
  rig.run();
  EXPECT_EQ(champion_of(rig), 1);
  EXPECT_THAT(rig.tried(1), Not(Contains(0)));
}

TEST(MetricGoals, WorkPerJouleIsFoundWithFewReadings) {
  Rig rig(60, plan_with("max:m", "x/energy_j"), {0});
  rig.behaviour = [](Slot slot, std::int64_t x, worker::Job::Kind kind) {
    return quadratic(slot, 10 * x, kind);
  };
  std::size_t readings = 0;
  rig.meter = [&](std::int64_t x, worker::Job::Kind kind) {
    ++readings;
    return std::vector<Counter>{{"energy_j", "J", "test", rig.behaviour(0, x, kind).time_ms}};
  };
  rig.run();
  EXPECT_EQ(champion_of(rig), 15);
  EXPECT_LT(readings, 40);
}

TEST(MetricGoals, APriorAdvisesByTheObjective) {
  auto run = testing::run_of(testing::opening_records());
  run.add(testing::timed(1, 1));
  run.add(testing::timed(9, 3));
  const Space space({{{"X", {std::int64_t{1}, std::int64_t{9}}}}});
  const auto favourite = [&](const SearchPlan& plan) {
    return x_of(
        space.at(prior_for(space, run, analysis::current_rows(run), plan.goal)->best()->point));
  };
  EXPECT_EQ(favourite(plan_with("max:m", "X/time_ms")), 9);
  EXPECT_EQ(favourite(plan_with("max:registers")), 1);
}

}  // namespace
}  // namespace portune::orchestrator
