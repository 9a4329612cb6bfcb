#include <gmock/gmock.h>

#include <cmath>

#include "orchestrator/scheduler/appraiser.hpp"
#include "portune/random.hpp"
#include "tests/orchestrator/rig.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Lt;
using ::testing::Not;
using ::testing::SizeIs;
using Kind = worker::Job::Kind;

SearchPlan plan_for(const std::string& objective, const std::vector<std::string>& limits = {},
                    const std::string& strategy = "exhaustive") {
  return {.strategy = strategy, .goal = {objective, limits}};
}

std::vector<Counter> reading_of(double energy_j) { return {{"energy_j", "J", "test", energy_j}}; }

// 70 is the fastest, and the front runs from there to 65, which takes the least energy.
double time_of(std::int64_t x) { return 1 + std::pow(static_cast<double>(x - 70) / 20, 2); }
double energy_of(std::int64_t x) { return time_of(x) * std::exp(static_cast<double>(x) / 43); }

/// A hundred configurations, on devices with a sensor.
class MeteredRig : public Rig {
 public:
  explicit MeteredRig(SearchPlan plan, const std::vector<std::size_t>& teams = {0})
      : Rig(100, std::move(plan), teams) {
    behaviour = [](Slot, std::int64_t x, Kind) { return taking(time_of(x)); };
    meter = [](std::int64_t x, Kind) { return reading_of(energy_of(x)); };
  }

  /// Those read before the finals.
  [[nodiscard]] std::vector<std::int64_t> read() const {
    return where([](const Decisions::Result& result) {
      return result.final_round == 0 && value_of(result.measurement.counters, "energy_j");
    });
  }

  /// -1 if none has won a race.
  [[nodiscard]] std::int64_t winner(std::size_t team = 0) const {
    const auto entries = searches.at(team)->leaderboard().entries();
    return entries.empty() || entries.front().round == 0 ? -1 : x_of(entries.front().configuration);
  }

  void resume(const MeteredRig& earlier) {
    for (const Decisions::Result& result : earlier.results) {
      searches[0]->record(result.configuration, result.final_round, result.measurement);
    }
  }
};

TEST(Metering, PlainTuningReadsNothing) {
  MeteredRig rig(plan_for("time"));
  rig.meter = [](std::int64_t x, Kind) {
    ADD_FAILURE() << x << " was read";
    return reading_of(1);
  };
  rig.run();
  EXPECT_EQ(rig.winner(), 70);
}

TEST(Metering, FindsTheLeastEnergyAndTheFrontWithFewReadings) {
  for (const std::string strategy : {"exhaustive", "random", "annealing"}) {
    MeteredRig rig(plan_for("energy", {}, strategy));
    rig.run();
    EXPECT_EQ(rig.winner(), 65) << strategy;
    EXPECT_THAT(rig.read(), IsSupersetOf({65, 66, 67, 68, 69, 70})) << strategy;
    EXPECT_THAT(rig.read(), SizeIs(Lt(35))) << strategy;
    EXPECT_EQ(rig.searches[0]->settled(), 100U);
    EXPECT_TRUE(rig.scheduler.is_finished());
  }
}

TEST(Metering, KeepsToALimitInEitherDirection) {
  MeteredRig thriftiest(plan_for("energy", {"time_ms<=1.011"}, "random"));
  thriftiest.run();
  EXPECT_EQ(thriftiest.winner(), 68);
  MeteredRig fastest(plan_for("time", {"energy_j<=4.87"}, "random"));
  fastest.run();
  EXPECT_EQ(fastest.winner(), 67);
}

TEST(Metering, WidensItsNetWherePowerDefiesTheEstimates) {
  const auto erratic = [](std::int64_t x) {
    return time_of(x) * (1 + 3 * random_unit(1, static_cast<std::uint64_t>(x)));
  };
  MeteredRig rig(plan_for("energy", {}, "random"));
  rig.meter = [&](std::int64_t x, Kind) { return reading_of(erratic(x)); };
  rig.run();
  EXPECT_EQ(rig.winner(), std::ranges::min(all_below(100), {}, erratic));
}

TEST(Metering, ReadsTheDefaultAndOnRequestEverything) {
  SearchPlan plan = plan_for("energy", {}, "random");
  plan.default_configuration = {std::int64_t{3}};
  MeteredRig picky(plan);
  picky.run();
  EXPECT_THAT(picky.read(), Contains(3));

  plan.meter_all = true;
  MeteredRig thorough(plan);
  thorough.run();
  EXPECT_EQ(thorough.read(), all_below(100));
  EXPECT_EQ(thorough.tried(), all_below(100));
}

TEST(Metering, ALuckyReadingDoesNotWin) {
  MeteredRig rig(plan_for("time", {"energy_j<=4.87"}, "random"));
  rig.meter = [](std::int64_t x, Kind kind) {
    return reading_of(x > 67 && x < 73 && kind != Kind::race ? 4.86 : energy_of(x));
  };
  rig.run();
  EXPECT_THAT(rig.tried(1), Contains(70));
  EXPECT_EQ(rig.winner(), 67);
}

TEST(Metering, AnUnluckyReadingIsTakenAgain) {
  // Under the second limit, nothing else comes near.
  for (const auto& [limit, winner] : {std::pair(4.87, 67), std::pair(energy_of(65), 65)}) {
    MeteredRig rig(plan_for("time", {"energy_j<=" + std::to_string(limit + 1e-5)}, "random"));
    rig.meter = [limit = limit, winner = winner](std::int64_t x, Kind kind) {
      const double others = x == winner ? energy_of(x) : 1.03 * energy_of(x);
      return reading_of(x == winner && kind != Kind::race ? 1.01 * limit : others);
    };
    rig.run();
    EXPECT_EQ(rig.winner(), winner);
  }
}

TEST(Metering, ATrueNearMissRacesOnceAndLoses) {
  const SearchPlan plan = plan_for("time", {"energy_j<=4.87"}, "random");
  MeteredRig rig(plan);
  rig.meter = [](std::int64_t x, Kind) { return reading_of(x == 70 ? 4.88 : (x == 67 ? 4.8 : 6)); };
  rig.run();
  EXPECT_THAT(rig.tried(1), ElementsAre(67, 70));
  EXPECT_THAT(rig.tried(2), IsEmpty());
  EXPECT_EQ(rig.winner(), 67);

  MeteredRig resumed(plan);
  resumed.resume(rig);
  EXPECT_THAT(resumed.searches[0]->next_race(), IsEmpty());
}

TEST(Metering, NothingRacesIfNothingMeetsTheLimits) {
  MeteredRig rig(plan_for("time", {"energy_j<=1"}, "random"));
  rig.run();
  EXPECT_THAT(rig.read(), Contains(65));
  EXPECT_THAT(rig.tried(1), IsEmpty());
  EXPECT_TRUE(rig.scheduler.is_finished());
}

TEST(Metering, ADeadSensorCrownsNoEstimateAndIsNotAskedForEver) {
  MeteredRig rig(plan_for("energy", {}, "genetic"));
  rig.meter = [](std::int64_t, Kind) { return std::vector<Counter>(); };
  rig.run();
  EXPECT_THAT(rig.searches[0]->leaderboard().entries(), IsEmpty());
  EXPECT_THAT(rig.results, SizeIs(200));
  EXPECT_TRUE(rig.scheduler.is_finished());
}

TEST(Metering, WhatGoesWrongInItsReadingCannotWin) {
  MeteredRig rig(plan_for("energy", {}, "annealing"));
  rig.behaviour = [](Slot, std::int64_t x, Kind kind) {
    return x == 65 && kind == Kind::reading ? Measurement::failure(Status::wrong_result, "racy")
                                            : taking(time_of(x));
  };
  rig.run();
  EXPECT_THAT(rig.failed(), ElementsAre(65));
  EXPECT_EQ(rig.winner(), 66);
}

TEST(Metering, TheReadingsOfALostRankGoToOthers) {
  MeteredRig rig(plan_for("energy", {}, "genetic"), {0, 0, 0, 1});
  while (std::ranges::count(rig.held[1], Kind::reading, &worker::Job::kind) == 0) {
    ASSERT_TRUE(rig.step(1));
  }
  const Values lost =
      std::ranges::find(rig.held[1], Kind::reading, &worker::Job::kind)->configurations.front();
  rig.kill(1);
  rig.run();
  EXPECT_THAT(rig.read(), Contains(x_of(lost)));
  EXPECT_EQ(rig.winner(0), 65);
  EXPECT_EQ(rig.winner(1), 65);
}

TEST(Metering, ASearchThatIsCutShortStillHasAMeasuredWinner) {
  MeteredRig rig(plan_for("energy", {}, "random"));
  for (int step = 0; step < 20; ++step) {
    rig.step(0);
  }
  const std::size_t read_by_then = rig.read().size();
  rig.scheduler.stop_search();
  rig.run();
  EXPECT_EQ(rig.winner(), std::ranges::min(rig.tried(), {}, energy_of));
  EXPECT_LE(rig.read().size(), read_by_then + 3);
}

TEST(Metering, ResumesWithoutRepeatingAnything) {
  const SearchPlan plan = plan_for("energy", {}, "annealing");
  MeteredRig first(plan);
  for (int step = 0; step < 30; ++step) {
    first.step(0);
  }
  MeteredRig second(plan);
  second.resume(first);
  second.run();
  EXPECT_EQ(second.winner(), 65);
  EXPECT_EQ(
      first.tried().size() - first.read().size() + second.tried().size() - second.read().size(),
      100U);
  for (const std::int64_t x : first.read()) {
    EXPECT_THAT(second.read(), Not(Contains(x)));
  }

  MeteredRig third(plan);
  third.resume(first);
  third.resume(second);
  third.run();
  EXPECT_THAT(third.results, IsEmpty());
}

TEST(Goals, ALimitOnACounterNeedsNoReading) {
  MeteredRig rig(plan_for("time", {"registers<=64"}, "genetic"));
  rig.behaviour = [](Slot, std::int64_t x, Kind) {
    return Measurement{.time_ms = time_of(x),
                       .counters = {{"registers", "count", "test", static_cast<double>(x)}}};
  };
  rig.run();
  EXPECT_EQ(rig.winner(), 64);
  EXPECT_THAT(rig.read(), IsEmpty());
  EXPECT_THAT(rig.tried(1), Each(Lt(65)));
}

TEST(Goals, ABrokenLimitCostsMoreThanTheBestAndMoreTheFurther) {
  const Space space = line_of(4);
  Appraiser appraiser(space, plan_for("time", {"energy_j<=1"}));
  const auto cost = [&](PointIndex point, double time_ms, double energy_j) {
    return appraiser
        .record(space.at(point), 0, {.time_ms = time_ms, .counters = reading_of(energy_j)})
        .at(0)
        .cost;
  };
  EXPECT_EQ(cost(0, 10, 1), 10);
  const std::optional<double> near = cost(1, 1, 1.01);
  EXPECT_GT(near, 10);
  EXPECT_GT(cost(2, 1, 1.5), near);
}

}  // namespace
}  // namespace portune::orchestrator
