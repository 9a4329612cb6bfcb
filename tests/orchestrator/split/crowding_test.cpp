// Splits among parts of one CPU, which slow each other.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "analysis/balance/crowding.hpp"
#include "analysis/balance/solver.hpp"
#include "core/support/dice.hpp"
#include "orchestrator/split/crowding.hpp"
#include "orchestrator/split/steering.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;

SquadMember cpu_part(std::uint32_t cores, const std::string& host = "a") {
  const DeviceClass kind{.model = "Xeon", .compute_units = cores};
  return {.device = {.placed = {.info = {kind}}, .host = host}, .known_as = kind};
}

/// 1,200 slices, on nodes of their own that take so long for each when alone.
balance::Machine machine_with(std::span<const SquadMember> members,
                              const std::vector<double>& slice_ms,
                              const std::vector<double>& crowding = {}) {
  balance::Machine machine = machine_of(members, {});
  for (std::uint32_t node = 0; node < slice_ms.size(); ++node) {
    balance::Participant& part = machine.participants[node];
    part = {.node = node, .costs = {.slice_ms = slice_ms[node]}, .tenancy = part.tenancy};
    if (node < crowding.size()) {
      part.tenancy.value().crowding = crowding[node];
    }
  }
  return machine;
}

std::vector<double> crowding_in(const balance::Machine& machine) {
  std::vector<double> crowding;
  crowding.reserve(machine.participants.size());
  for (const balance::Participant& part : machine.participants) {
    crowding.push_back(part.tenancy.value().crowding);
  }
  return crowding;
}

balance::Solution best_of_two(const std::vector<double>& crowding,
                              std::optional<std::size_t> nodes = {}) {
  return best_split({.extent = 1200},
                    machine_with(std::vector{cpu_part(2), cpu_part(4)}, {2, 1}, crowding), nodes);
}

TEST(Crowding, APartIsSlowedOnlyByTheRivalsThatWork) {
  const std::vector members = {cpu_part(2), cpu_part(2), cpu_part(6), cpu_part(2, "b")};
  const balance::Machine machine = machine_with(members, {1, 1, 1, 1}, {3});
  const auto first_with = [&](const balance::Members& at_work) {
    return crowded(machine, at_work).participants[0].costs.slice_ms;
  };

  EXPECT_DOUBLE_EQ(first_with({0, 1, 2, 3}), 3);
  EXPECT_DOUBLE_EQ(first_with({0, 1, 3}), 1.5);
  EXPECT_DOUBLE_EQ(first_with({0, 3}), 1);
}

TEST(Crowding, SharesFollowTheSpeedsInCompanyAndOneNodeItsSpeedAlone) {
  const balance::Solution split = best_of_two({1.25, 1.25});

  EXPECT_THAT(split.shares, ElementsAre(400, 800));
  EXPECT_THAT(split.time_by_nodes_ms, ElementsAre(DoubleEq(1200), DoubleEq(1000)));
}

TEST(Crowding, FollowsFromTheTimesOfUnequalPartsAlone) {
  const std::vector members = {cpu_part(2), cpu_part(4), cpu_part(8)};
  // With n cores busy, a slice takes one of them 10 + n.
  balance::Machine machine = machine_with(members, {12.0 / 2, 14.0 / 4, 18.0 / 8});
  ASSERT_TRUE(infer_crowding(machine));
  EXPECT_THAT(crowding_in(machine),
              ::testing::Pointwise(::testing::DoubleNear(1e-9), {2.0, 24.0 / 14, 24.0 / 18}));

  // One time that is 15% off must not tilt the shares.
  machine = machine_with(members, {0.85 * 12 / 2, 14.0 / 4, 18.0 / 8});
  ASSERT_TRUE(infer_crowding(machine));
  EXPECT_THAT(best_split({.extent = 1400}, machine).shares, ElementsAre(200, 400, 800));

  // Nor must the longer time that more threads take to wake for a probe.
  machine = machine_with(members, {12.0 / 2, 14.0 / 4, 18.0 / 8});
  machine.participants[2].costs.sync_ms = 300;
  ASSERT_TRUE(infer_crowding(machine));
  EXPECT_THAT(best_split({.extent = 1400, .exchanges = {{}}}, machine).shares,
              ElementsAre(200, 400, 800));

  machine = machine_with(std::vector{cpu_part(2), cpu_part(2)}, {1, 1});
  EXPECT_FALSE(infer_crowding(machine));
}

TEST(Crowding, APartThatCostsItsRivalMoreThanItBringsIsDropped) {
  const balance::Solution split = best_of_two({2, 2});

  EXPECT_THAT(split.shares, ElementsAre(0, 1200));
  EXPECT_DOUBLE_EQ(split.estimate.time_ms, 1200);
  EXPECT_NE(split.omissions[0], balance::Omission::none);
  EXPECT_THAT(best_of_two({2, 2}, 2).shares, ElementsAre(400, 800));
}

TEST(Crowding, AnEarlierJobOfAnotherProblemTellsItForTheSameCarvingOnly) {
  portune::Run run;
  run.add(ProblemRecord{.name = "other", .sizes = {{"n", 1}}});
  run.add(ProblemRecord{.name = "other", .sizes = {{"n", 10}}});
  run.add(DeviceRecord{cpu_part(2).known_as, "a"});
  run.add(DeviceRecord{cpu_part(4).known_as, "a"});
  run.add(SessionRecord{.devices = {0, 1}});
  run.add(ResultRecord{.device = 0, .measurement = {.time_ms = 8, .wall_ms = 8}});
  run.add(ResultRecord{.device = 1, .measurement = {.time_ms = 4, .wall_ms = 4}});
  // Neither a job of launches nor one whose slices moved says anything.
  const std::vector<PartRecord> slow = {{.device = 0, .slices = 1, .measured_ms = 900},
                                        {.device = 1, .slices = 1, .measured_ms = 900}};
  run.add(SplitRecord{.problem = 0, .parts = slow});
  run.add(SplitRecord{.problem = 1, .parts = slow, .rebalances = 1});
  run.add(SplitRecord{.problem = 1,
                      .parts = {{.device = 0, .slices = 25, .measured_ms = 40},
                                {.device = 1, .slices = 75, .measured_ms = 45}}});

  const auto recalled = [&](const std::vector<SquadMember>& members) {
    balance::Machine machine = machine_of(members, {});
    return recall_crowding(run, members, machine) ? crowding_in(machine) : std::vector<double>();
  };
  EXPECT_THAT(recalled({cpu_part(2, "z"), cpu_part(4, "z")}),
              ElementsAre(DoubleEq(2), DoubleEq(1.5)));
  EXPECT_TRUE(recalled({cpu_part(2), cpu_part(2), cpu_part(4)}).empty());
  EXPECT_TRUE(recalled({cpu_part(2), cpu_part(4, "b")}).empty());

  // On a host that was faster altogether, what sets the parts apart remains.
  for (int again = 0; again < 2; ++again) {
    run.add(SplitRecord{.problem = 1,
                        .parts = {{.device = 0, .slices = 25, .measured_ms = 15},
                                  {.device = 1, .slices = 75, .measured_ms = 15}}});
  }
  EXPECT_THAT(recalled({cpu_part(2), cpu_part(4)}), ElementsAre(DoubleEq(1.5), DoubleEq(1)));
}

/// A job of 1,200 slices whose parts take what `time_ms` says, under a Steering.
class Voyage {
 public:
  using Clock = std::function<double(std::size_t part, const Split& split, std::int64_t step)>;

  Voyage(const std::vector<SquadMember>& members, const Split& first, const Clock& time_ms,
         std::int64_t steps = 6000, bool keeps_parts = false)
      : steering({.extent = 1200, .steps = steps},
                 machine_with(members, std::vector(first.size(), static_cast<double>(steps) / 600)),
                 first, keeps_parts),
        course{first, steering.first_checkpoint()} {
    for (std::int64_t step = 0; step + course.steps < steps; ++looks) {
      const Checkpoint checkpoint = leg_from(step, time_ms);
      step = checkpoint.step;
      course = steering.steer(checkpoint);
    }
  }

  Steering steering;
  Course course;
  int looks = 0;

 private:
  [[nodiscard]] Checkpoint leg_from(std::int64_t first, const Clock& time_ms) const {
    const std::size_t parts = course.split.size();
    Checkpoint leg{first, first + course.steps, course.split, std::vector<worker::PartTimes>(parts),
                   std::vector<std::vector<double>>(parts)};
    for (std::int64_t step = first; step < leg.step; ++step) {
      double longest_ms = 0;
      for (const std::size_t part : balance::members_of(leg.split)) {
        longest_ms =
            std::max(longest_ms, leg.steps_ms[part].emplace_back(time_ms(part, leg.split, step)));
      }
      for (const std::size_t part : balance::members_of(leg.split)) {
        leg.parts[part].computing += Milliseconds(leg.steps_ms[part].back());
        leg.parts[part].waiting += Milliseconds(longest_ms - leg.steps_ms[part].back());
      }
    }
    return leg;
  }
};

double plain_ms(std::size_t part, const Split& split) {
  return static_cast<double>(split[part]) / 600;
}

TEST(Steering, FollowsADeviceThatSlowsDownAndLooksSeldomWhileNothingChanges) {
  const Voyage voyage({cpu_part(2), cpu_part(2, "b")}, {600, 600},
                      [](std::size_t part, const Split& split, std::int64_t step) {
                        return (part == 1 && step >= 2000 ? 2 : 1) * plain_ms(part, split);
                      });

  ASSERT_FALSE(voyage.steering.shifts().empty());
  EXPECT_GT(voyage.steering.shifts().front().step, 2000);
  EXPECT_EQ(voyage.steering.shifts().front().laggard, 1);
  EXPECT_NEAR(static_cast<double>(voyage.course.split[1]), 400, 10);
  EXPECT_TRUE(voyage.steering.tryouts().empty());
  EXPECT_LT(voyage.looks, 200);
}

/// Two parts of 2 and 10 cores, which take up to a fifth longer in a step, as chance has it.
Voyage beside_a_rival(double crowding, const Split& first, std::int64_t steps = 6000,
                      bool keeps_parts = false) {
  Dice dice(1);
  return {{cpu_part(2), cpu_part(10)},
          first,
          [&](std::size_t part, const Split& split, std::int64_t /*step*/) {
            return plain_ms(part, split) * (part == 0 ? 3 : 0.6) * (split[0] > 0 ? crowding : 1) *
                   (1 + 0.2 * dice.unit());
          },
          steps,
          keeps_parts};
}

TEST(Steering, DropsAPartThatCostsItsRivalMoreThanItBringsThoughTheirTimesAreEven) {
  const Voyage voyage = beside_a_rival(1.3, {200, 1000});

  EXPECT_THAT(voyage.course.split, ElementsAre(0, 1200));
  ASSERT_EQ(voyage.steering.tryouts().size(), 1);
  EXPECT_NEAR(voyage.steering.tryouts()[0].ratio, 0.9, 0.04);
  EXPECT_GT(beside_a_rival(1.3, {200, 1000}, 6000, true).course.split[0], 0);
}

TEST(Steering, KeepsOrCallsInAPartThatHelps) {
  for (const Split& first : {Split{200, 1000}, Split{0, 1200}}) {
    const Voyage voyage = beside_a_rival(1, first);
    EXPECT_NEAR(static_cast<double>(voyage.course.split[0]), 190, 15);
    EXPECT_LE(voyage.steering.tryouts().size(), 1);
  }
}

TEST(Steering, TriesNothingOutThatTheRestOfTheJobCannotPayFor) {
  EXPECT_TRUE(beside_a_rival(1.3, {200, 1000}, 150).steering.tryouts().empty());
}

TEST(Steering, TimesATryoutForLongerInALongJob) {
  const auto verdict_at = [](std::int64_t steps) {
    return beside_a_rival(1.3, {200, 1000}, steps).steering.tryouts().at(0).step;
  };
  const std::int64_t late = verdict_at(150'000);
  EXPECT_GT(late, 2 * verdict_at(6000));
  EXPECT_LT(late, 1500);
}

TEST(Steering, NeverEndsAJobOnASplitThatItWasOnlyTrying) {
  int tryouts = 0;
  for (std::int64_t steps = 20; steps < 80; ++steps) {
    // With or without the small part, a step takes about 100 ms.
    Dice dice(1);
    const Voyage voyage(
        {cpu_part(2), cpu_part(10)}, {60, 1140},
        [&](std::size_t part, const Split& split, std::int64_t /*step*/) {
          const double even = part == 0 ? 60 : split[0] > 0 ? 1140 : 1200;
          return static_cast<double>(split[part]) / even * (100 + dice.unit());
        },
        steps);
    const std::vector<Tryout>& held = voyage.steering.tryouts();
    tryouts += held.empty() ? 0 : 1;
    EXPECT_EQ(voyage.course.split[0] == 0, !held.empty() && held[0].was_kept) << steps;
  }
  EXPECT_GT(tryouts, 10);
}

TEST(Steering, NamesThePartThatLosesSlicesAsTheSlowOne) {
  Dice dice(1);
  const Voyage voyage({cpu_part(2), cpu_part(2, "b")}, {600, 600},
                      [&](std::size_t part, const Split& split, std::int64_t step) {
                        const double spell = std::cmp_equal(step / 500 % 2, part) ? 1.3 : 1;
                        return plain_ms(part, split) * spell * (dice.chance(0.03) ? 10 : 1);
                      });

  ASSERT_GT(voyage.steering.shifts().size(), 5);
  for (const Shift& shift : voyage.steering.shifts()) {
    EXPECT_LT(shift.after[shift.laggard], shift.before[shift.laggard]) << shift.step;
  }
}

TEST(Steering, GivesASmallUnsteadyPartLessThanItsMeanSpeedSays) {
  Dice dice(1);
  const Voyage voyage({cpu_part(2), cpu_part(10, "b")}, {200, 1000},
                      [&](std::size_t part, const Split& split, std::int64_t /*step*/) {
                        return plain_ms(part, split) *
                               (part == 0 ? 3 * (0.6 + 0.8 * dice.unit()) : 0.6);
                      });

  // With 164 it is the last in a sixth of the steps, and their mean is least.
  EXPECT_NEAR(static_cast<double>(voyage.course.split[0]), 164, 14);
}

}  // namespace
}  // namespace portune::orchestrator
