// Splits among parts of one CPU, which slow each other.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "orchestrator/split/proposal.hpp"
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
Outlook outlook_with(const std::vector<double>& slice_ms, Crowding crowding) {
  Outlook outlook{.job = {.extent = 1200}, .crowding = std::move(crowding)};
  for (std::uint32_t node = 0; node < slice_ms.size(); ++node) {
    outlook.machine.participants.push_back({node, {.slice_ms = slice_ms[node]}});
  }
  return outlook;
}

TEST(Crowding, APartIsSlowedOnlyByTheRivalsThatWork) {
  const std::vector members = {cpu_part(2), cpu_part(2), cpu_part(6), cpu_part(2, "b")};
  const Outlook outlook = outlook_with({1, 1, 1, 1}, {3, 1, 1, 1});
  const auto first_with = [&](const balance::Shares& shares) {
    return outlook.machine_for(members, shares).participants[0].costs.slice_ms;
  };

  EXPECT_DOUBLE_EQ(first_with({1, 1, 1, 1}), 3);
  EXPECT_DOUBLE_EQ(first_with({1, 1, 0, 1}), 1.5);
  EXPECT_DOUBLE_EQ(first_with({1, 0, 0, 1}), 1);
}

TEST(Crowding, SharesFollowTheSpeedsInCompanyAndOneNodeItsSpeedAlone) {
  const std::vector members = {cpu_part(2), cpu_part(4)};
  const balance::Split split = propose(outlook_with({2, 1}, {1.25, 1.25}), members).split;

  EXPECT_THAT(split.shares, ElementsAre(400, 800));
  EXPECT_THAT(split.time_by_nodes_ms, ElementsAre(DoubleEq(1200), DoubleEq(1000)));
}

TEST(Crowding, ThePartThatSuffersMoreGetsALittleLessThanItsSpeedSays) {
  const std::vector members = {cpu_part(2), cpu_part(4)};
  const balance::Split split = propose(outlook_with({2, 1}, {1.5, 1}), members).split;

  EXPECT_LT(split.shares[0], 290);
  EXPECT_GT(split.shares[0], 240);
  EXPECT_DOUBLE_EQ(split.estimate.time_ms, static_cast<double>(split.shares[1]));
}

TEST(Crowding, APartThatCostsItsRivalMoreThanItBringsIsDropped) {
  const std::vector members = {cpu_part(2), cpu_part(4)};
  const Outlook outlook = outlook_with({2, 1}, {2, 2});
  const balance::Split split = propose(outlook, members).split;

  EXPECT_THAT(split.shares, ElementsAre(0, 1200));
  EXPECT_DOUBLE_EQ(split.estimate.time_ms, 1200);
  EXPECT_NE(split.omissions[0], balance::Omission::none);
  EXPECT_THAT(propose(outlook, members, 2).split.shares, ElementsAre(400, 800));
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

  EXPECT_THAT(recorded_crowding(std::vector{cpu_part(2, "z"), cpu_part(4, "z")}, run),
              ElementsAre(DoubleEq(2), DoubleEq(1.5)));
  EXPECT_TRUE(recorded_crowding(std::vector{cpu_part(2), cpu_part(2), cpu_part(4)}, run).empty());
  EXPECT_TRUE(recorded_crowding(std::vector{cpu_part(2), cpu_part(4, "b")}, run).empty());

  // On a host that was faster altogether, what sets the parts apart remains.
  for (int again = 0; again < 2; ++again) {
    run.add(SplitRecord{.problem = 1,
                        .parts = {{.device = 0, .slices = 25, .measured_ms = 15},
                                  {.device = 1, .slices = 75, .measured_ms = 15}}});
  }
  EXPECT_THAT(recorded_crowding(std::vector{cpu_part(2), cpu_part(4)}, run),
              ElementsAre(DoubleEq(1.5), DoubleEq(1)));
}

TEST(Steering, FollowsADeviceThatSlowsDownAndLooksSeldomWhileNothingChanges) {
  Outlook outlook = outlook_with({10, 10}, {});
  outlook.job.steps = 6000;
  Steering steering(outlook.job, outlook.machine, {600, 600}, {1, 1}, false);
  Course course{{600, 600}, steering.first_checkpoint()};
  int looks = 0;
  for (std::int64_t step = 0; step + course.steps < outlook.job.steps; ++looks) {
    Checkpoint checkpoint{step, step + course.steps, course.split, {{}, {}}};
    for (const std::size_t part : {0U, 1U}) {
      const double slowness = part == 1 && step >= 2000 ? 2 : 1;
      checkpoint.parts[part].computing =
          Milliseconds(slowness * static_cast<double>(course.split[part] * course.steps) / 600);
    }
    step = checkpoint.step;
    course = steering.steer(checkpoint);
  }

  ASSERT_FALSE(steering.shifts().empty());
  EXPECT_GT(steering.shifts().front().step, 2000);
  EXPECT_EQ(steering.shifts().front().laggard, 1);
  EXPECT_NEAR(static_cast<double>(course.split[1]), 400, 10);
  EXPECT_LT(looks, 200);
}

}  // namespace
}  // namespace portune::orchestrator
