#include "analysis/balance/rebalancer.hpp"

#include <gmock/gmock.h>

#include "analysis/balance/duel.hpp"
#include "tests/analysis/balance/simulation.hpp"

namespace portune::analysis::balance {
namespace {

using simulation::power_curve;
using simulation::Rig;
using ::testing::ElementsAre;

TEST(Rebalancer, MovesOnceTwoTimingsAgree) {
  Rig rig({power_curve(1), power_curve(3)}, 0);
  EXPECT_EQ(rig.run(1), 0);
  EXPECT_EQ(rig.run(1), 1);
  EXPECT_THAT(rig.shares(), ElementsAre(1500, 500));
  EXPECT_EQ(rig.run(100), 0);
}

TEST(Rebalancer, IgnoresAnOutlierWheneverItComes) {
  for (const double factor : {0.1, 1.05, 1.5, 100.0}) {
    for (int before = 0; before < 12; ++before) {
      Rig rig({power_curve(1), power_curve(1), power_curve(1)}, 0);
      int moves = rig.run(before);
      rig.curves[1] = power_curve(factor);
      moves += rig.run(1);
      rig.curves[1] = power_curve(1);
      EXPECT_EQ(moves + rig.run(12), 0) << factor << " after " << before;
    }
  }
}

TEST(Rebalancer, FollowsSpeedsThatDependOnTheShare) {
  for (const double elasticity : {0.4, 0.7, 1.5, 2.0, 3.0}) {
    Rig rig({power_curve(1, elasticity), power_curve(2, elasticity), power_curve(1.5)}, 0);
    rig.run(10);
    EXPECT_LT(rig.regret(), 0.02) << elasticity;
    EXPECT_LE(rig.run(200), 1) << elasticity;
  }
}

TEST(Rebalancer, SettlesWithinTwoPerCentDespiteNoiseAndOutliers) {
  int late_moves = 0;
  int early_successes = 0;
  constexpr int runs = 60;
  for (std::uint64_t seed = 0; seed < runs; ++seed) {
    Dice dice(seed);
    Rig rig(simulation::random_curves(dice, 2 + dice.below(3)), seed);
    rig.noise = 0.02;
    rig.outliers = 0.03;
    rig.run(30);
    early_successes += rig.regret() < 0.02 ? 1 : 0;
    rig.run(70);
    EXPECT_LT(rig.regret(), 0.02) << seed;
    late_moves += rig.run(200);
  }
  EXPECT_GE(early_successes, runs * 8 / 10);
  EXPECT_LE(late_moves, runs / 2);
}

TEST(Rebalancer, FollowsADeviceThatSlowsDownAndRecovers) {
  Rig rig({power_curve(1), power_curve(1), power_curve(1)}, 0);
  rig.noise = 0.01;
  rig.run(100);
  for (const double ms : {2.0, 1.0}) {
    rig.curves[2] = power_curve(ms);
    EXPECT_GE(rig.run(4), 1);
    rig.run(16);
    EXPECT_LT(rig.regret(), 0.02);
  }
}

TEST(Rebalancer, FeedsASmallPartThoughTheGainIsWithinTheLargeOnesNoise) {
  const Machine machine{{{0, {.slice_ms = 9}}, {1, {.slice_ms = 1}}}};
  Rebalancer rebalancer({.extent = 1000}, machine, {60, 940});
  bool has_moved = false;
  for (const double noise : {1.05, 0.95, 1.05, 0.95}) {
    has_moved = has_moved || rebalancer.observe(std::vector{540 / noise, 940 * noise}, 100);
  }
  EXPECT_TRUE(has_moved);
  EXPECT_THAT(rebalancer.shares()[0], ::testing::AllOf(::testing::Gt(90), ::testing::Lt(110)));
}

TEST(Rebalancer, SitsOutAShortSlowSpellOfANoisyDevice) {
  Rig rig({power_curve(1), power_curve(1)}, 0);
  rig.noise = 0.06;
  rig.run(40);
  rig.curves[0] = power_curve(1.5);
  rig.run(4);
  rig.curves[0] = power_curve(1);
  EXPECT_LT(rig.regret(), 0.03);
}

TEST(Rebalancer, StopsGoingOverACliff) {
  const auto cliff = [](double slices) { return slices / 1000 * (slices > 1100 ? 2 : 0.7); };
  Rig rig({cliff, power_curve(1)}, 0);
  rig.run(60);
  EXPECT_LE(rig.shares()[0], 1100);
  EXPECT_LT(rig.regret(), 0.05);
  EXPECT_EQ(rig.run(1000), 0);
}

TEST(Rebalancer, MovesOnlyIfTheStepsLeftPayForIt) {
  // A step would take 1.5 ms instead of 3.
  Rig rig({power_curve(1), power_curve(3)}, 0, {.fixed_ms = 150});
  EXPECT_EQ(rig.run(10, 99), 0);
  EXPECT_EQ(rig.run(1, 101), 1);
}

TEST(Rebalancer, BelievesTimingsOverAPredictedCostOfHalos) {
  const Costs costs{.upload = {.latency_ms = 1}, .download = {.latency_ms = 1}};
  const Job job{.extent = 900, .halo = 1, .steps = 100, .exchanges = {{1, 8}}};
  Rebalancer rebalancer(job, {{{0, costs}, {1, costs}, {2, costs}}}, {367, 166, 367});
  const std::vector step_ms{3.67, 1.66, 3.67};
  EXPECT_FALSE(rebalancer.observe(step_ms, 99));
  EXPECT_TRUE(rebalancer.observe(step_ms, 98));
  EXPECT_THAT(rebalancer.shares(), ElementsAre(300, 300, 300));
}

TEST(Rebalancer, CountsTheBytesThatWouldMove) {
  const Machine machine{{{0, {.slice_ms = 1}}, {1, {.slice_ms = 1}}}, {.between_nodes = {0, 1}}};
  Rebalancer rebalancer({.extent = 200, .steps = 100, .held = {1e6}}, machine, {100, 100});
  // Carrying 50 slices takes 50 ms, and gains 1.5 ms a step.
  const std::vector step_ms{1.0, 3.0};
  EXPECT_FALSE(rebalancer.observe(step_ms, 33));
  EXPECT_FALSE(rebalancer.observe(step_ms, 33));
  EXPECT_TRUE(rebalancer.observe(step_ms, 34));
}

TEST(Rebalancer, DropsAHopelessDeviceUnlessPartsMustStay) {
  for (const bool keeps_parts : {false, true}) {
    Rig rig({power_curve(1), power_curve(1e5)}, 0, {.keeps_parts = keeps_parts});
    rig.run(9);
    EXPECT_EQ(rig.shares()[1], 1);
    rig.run(1);
    EXPECT_EQ(rig.shares()[1], keeps_parts ? 1 : 0);
  }
}

TEST(Rebalancer, ForgivesASlowStart) {
  for (const int slow_timings : {2, 3, 6}) {
    Rig rig({power_curve(1), power_curve(1), power_curve(1e5)}, 0);
    rig.noise = 0.01;
    rig.run(slow_timings);
    rig.curves[2] = power_curve(1);
    rig.run(30);
    EXPECT_LT(rig.regret(), 0.02) << slow_timings;
  }
}

TEST(Rebalancer, CallsInAnIdleDeviceWhenTheJobIsLongerThanExpected) {
  const Job job{.extent = 100, .halo = 1, .steps = 10, .exchanges = {{.halo = 1}}};
  const Machine machine{{{0, {.slice_ms = 0.01}}, {1, {.slice_ms = 0.03}}},
                        {.between_nodes = {.latency_ms = 1}}};
  Rebalancer rebalancer(job, machine, {100, 0});
  const std::vector step_ms{100.0, 0.0};
  EXPECT_FALSE(rebalancer.observe(step_ms, 9));
  EXPECT_TRUE(rebalancer.observe(step_ms, 8));
  EXPECT_THAT(rebalancer.shares(), ElementsAre(75, 25));
}

/// The winner, and how many timings it took. The machine is `slow` times as slow for the first
/// three.
std::pair<Duel::Side, int> duel_of(double challenger_ms, double slow = 1) {
  Duel duel;
  int timings = 0;
  for (; !duel.winner(); ++timings) {
    duel.add((duel.turn() == Duel::Side::holder ? 1 : challenger_ms) * (timings < 3 ? slow : 1) *
             (1 + 0.02 * (timings % 3)));
  }
  return {duel.winner().value(), timings};
}

TEST(Duel, EndsTheSoonerTheClearerItIsAndLeavesATieToTheHolder) {
  using enum Duel::Side;
  EXPECT_EQ(duel_of(1.2), std::pair(holder, 6));
  EXPECT_EQ(duel_of(0.8), std::pair(challenger, 9));
  EXPECT_EQ(duel_of(0.95), std::pair(challenger, 12));
  EXPECT_EQ(duel_of(0.995), std::pair(holder, 24));
}

TEST(Duel, IsNotDecidedByASlowSpell) { EXPECT_EQ(duel_of(1.1, 2).first, Duel::Side::holder); }

}  // namespace
}  // namespace portune::analysis::balance
