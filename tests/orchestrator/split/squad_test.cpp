// Who takes part in a split job, with which configuration, and what the solver is told.
#include "orchestrator/split/squad.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "orchestrator/split/shape.hpp"
#include "orchestrator/split/venue.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

PlannedDevice gpu(const std::string& model, std::uint32_t card, const std::string& host = "a") {
  const DeviceClass kind{.model = model, .kind = DeviceKind::gpu, .backend = "opencl"};
  return {.placed = {.info = {kind, "card" + std::to_string(card)}, .card = card}, .host = host};
}

/// A problem with a free parameter `x` and a uniform one, `fused`; and its results on two cards.
class SquadTest : public ::testing::Test {
 protected:
  static TuningPlan plan_of(std::int64_t size, const std::string& code,
                            const std::vector<std::string>& pins = {}) {
    const ProblemDescription description{
        .name = "heat",
        .languages = {Language::opencl},
        .space = {{{"x", {1, 2, 3}, 1}, {"fused", {1, 2}, 1, Binding::build, true}}},
        .sizes = {{"n", size}},
        .identity = {{"sizes", std::to_string(size)}, {"workload library", code}}};
    return plan_tuning({.pins = pins}, {}, description);
  }

  void begin_session(std::int64_t size = 100, const std::string& code = "new") {
    SessionRecord session{.problem = static_cast<ProblemId>(run.problems().size())};
    run.add(plan_of(size, code).problem);
    for (const PlannedDevice& device : devices) {
      session.devices.push_back(static_cast<DeviceId>(run.devices().size()));
      run.add(record_of(device));
    }
    run.add(session);
  }

  void add(std::size_t device, std::int64_t x, std::int64_t fused, const Measurement& measurement) {
    run.add(ResultRecord{.session = static_cast<SessionId>(run.sessions().size() - 1),
                         .device = run.sessions().back().devices[device],
                         .configuration = {x, fused},
                         .measurement = measurement});
  }
  void add(std::size_t device, std::int64_t x, std::int64_t fused, double time_ms) {
    add(device, x, fused, Measurement{.time_ms = time_ms});
  }

  Squad choose(const std::vector<std::string>& pins = {}) {
    for (worker::Slot slot = 0; slot < devices.size(); ++slot) {
      devices[slot].placed.slot = slot;
    }
    const TuningPlan plan = plan_of(100, "new", pins);
    return choose_squad({devices}, plan, TunedResults(run, "run.h5", plan), note);
  }

  std::vector<Values> configurations(const std::vector<std::string>& pins = {}) {
    std::vector<Values> all;
    for (const SquadMember& member : choose(pins).members) {
      all.push_back(member.configuration);
    }
    return all;
  }

  /// For a lone rank that sees these.
  Candidates candidates(const std::vector<PlannedDevice>& at_hand, const SplitOptions& options) {
    worker::Inventory inventory{.host = "a", .core_order = {0}, .granted = {0}};
    for (const PlannedDevice& device : at_hand) {
      inventory.devices.push_back(device.placed.info);
    }
    SplitSources sources{plan_of(100, "new")};
    sources.tuned.emplace(run, "run.h5", sources.problem);
    return find_candidates(std::array{std::optional(inventory)}, options, sources, note);
  }

  portune::Run run;
  std::vector<PlannedDevice> devices = {gpu("Big", 0), gpu("Small", 1)};
  std::vector<std::string> notes;
  Notify note = [this](const std::string& text) { notes.push_back(text); };
};

TEST_F(SquadTest, WinnersThatDisagreeGiveWayToTheFastestCombination) {
  begin_session();
  add(0, 1, 1, 1.0);
  add(0, 2, 2, 1.1);
  add(1, 3, 2, 2.0);
  add(1, 1, 2, 2.5);
  add(1, 2, 1, 8.0);

  EXPECT_THAT(configurations(), ElementsAre(Values{2, 2}, Values{3, 2}));
  EXPECT_THAT(configurations({"fused=1"}), ElementsAre(Values{1, 1}, Values{2, 1}));
  EXPECT_TRUE(notes.empty());
}

TEST_F(SquadTest, WhatWasWrongAtAnySizeIsNeverChosen) {
  begin_session(10);
  add(0, 2, 1, Measurement::failure(Status::wrong_result, "off by one"));
  begin_session(100);
  add(0, 2, 1, 1.0);
  add(0, 3, 1, 2.0);
  add(1, 1, 1, Measurement::failure(Status::compile_failed, "no"));

  const Squad squad = choose();
  ASSERT_EQ(squad.members.size(), 1);
  EXPECT_EQ(squad.members[0].configuration, (Values{3, 1}));
  EXPECT_THAT(squad.absentees.at(0).reason, HasSubstr("failed"));
}

TEST_F(SquadTest, AStandInAgreesWithTheOthersAndHasNotFailed) {
  begin_session();
  add(0, 1, 2, 1.0);
  add(1, 3, 1, 9.0);
  add(1, 3, 2, Measurement::failure(Status::timeout, "slow"));
  devices.push_back(gpu("New", 2));

  EXPECT_THAT(configurations(), ElementsAre(Values{1, 2}, Values{1, 2}, Values{1, 2}));
  EXPECT_THAT(notes, Contains(HasSubstr("run.h5 has no valid result for New")));
  EXPECT_THAT(notes, Contains(HasSubstr("agrees with --set and the other devices for Small")));
}

TEST_F(SquadTest, SaysWhenTheResultsAreOfAnotherSpace) {
  begin_session(100, "old");
  add(0, 5, 1, 1.0);

  EXPECT_THAT(configurations(), ElementsAre(Values{1, 1}, Values{1, 1}));
  EXPECT_THAT(notes, Contains(HasSubstr("in run.h5 are not in this job's space")));
}

TEST_F(SquadTest, PrefersTheSameCodeAndThenTheNearestSize) {
  begin_session(50);
  add(0, 2, 1, 1.0);
  begin_session(5);
  add(0, 3, 1, 1.0);
  begin_session(100, "old");
  add(0, 1, 1, 1.0);
  add(1, 3, 1, 1.0);

  EXPECT_THAT(configurations(), ElementsAre(Values{2, 1}, Values{3, 1}));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("stale, since these have changed: workload library"),
                                 HasSubstr("are for n=50; this job has 2 times that work")));
}

TEST_F(SquadTest, ACardThatTwoRuntimesSeeTakesPartThroughTheFaster) {
  devices = {gpu("Big", 0), gpu("Big", 0), gpu("Big", 0, "b")};
  devices[1].placed.info.device_class.backend = "cuda";
  begin_session();
  add(0, 1, 1, 2.0);
  add(1, 1, 1, 1.0);

  const Squad squad = choose();
  EXPECT_EQ(squad.members.size(), 2);
  ASSERT_EQ(squad.absentees.size(), 1);
  EXPECT_EQ(squad.absentees[0].device.placed.slot, 0);
  EXPECT_EQ(squad.absentees[0].reason, "it is the same hardware as device 1");
}

TEST_F(SquadTest, ACpuLeavesACoreForEachGpu) {
  const devices::Cores all = {0, 1, 2, 3, 4, 5};
  devices.push_back(
      {.placed = {.info = {{.model = "Xeon", .compute_units = 6}}, .cores = all, .card = 2},
       .host = "a"});
  begin_session();

  Squad squad = choose();
  spare_cores(squad, {.host_cores = {{"a", all}}}, note);
  EXPECT_THAT(squad.members.at(2).device.placed.cores, ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(squad.members[2].known_as.compute_units, 6);
}

TEST_F(SquadTest, AnotherModelInTheSamePlaceIsNotTuned) {
  begin_session();
  add(0, 2, 1, 1.0);
  add(1, 2, 1, 1.0);
  devices[0].placed.info.device_class.model = "Bigger";
  devices[1].placed.info.device_class.driver = "newer";

  EXPECT_THAT(configurations(), ElementsAre(Values{1, 1}, Values{2, 1}));
}

TEST(SharedMemory, PartsOfACpuDivideItByTheirCores) {
  const auto part = [](devices::Cores cores) {
    return SquadMember{
        {.placed = {.info = {.limits = {.memory_bytes = 800}}, .cores = std::move(cores)}}};
  };
  Squad squad{{part({0}), part({1, 2, 3})}};
  share_memory(squad);

  EXPECT_EQ(squad.members[0].device.placed.info.limits.memory_bytes, 200);
  EXPECT_EQ(squad.members[1].device.placed.info.limits.memory_bytes, 600);
}

TEST_F(SquadTest, ALoneRankPlansForItselfOnlyIfItHasWhatWasTuned) {
  begin_session();
  add(0, 1, 1, 1.0);
  add(1, 1, 1, 1.0);
  SplitOptions options{.venue = Venue::automatic};

  EXPECT_TRUE(candidates({gpu("Big", 0), gpu("Small", 1), gpu("Big", 2)}, options).at_hand);
  EXPECT_FALSE(candidates({gpu("Big", 0)}, options).at_hand);
  EXPECT_FALSE(candidates({}, options).at_hand);
  options.devices.selectors = {"Small"};
  const Candidates chosen = candidates({gpu("Login", 0)}, options);
  EXPECT_FALSE(chosen.at_hand);
  EXPECT_EQ(chosen.plan.devices.size(), 1);
  EXPECT_TRUE(candidates({gpu("Login", 0)}, {.venue = Venue::here}).at_hand);
}

TEST_F(SquadTest, ADeviceOnWhichEverythingFailedIsStillAtHand) {
  begin_session();
  add(0, 1, 1, 1.0);
  add(1, 1, 1, Measurement::failure(Status::compile_failed, "no"));

  EXPECT_TRUE(candidates(devices, {.venue = Venue::automatic}).at_hand);
}

TEST(JobShape, CountsWhatIsHeldMovedAndExchanged) {
  worker::Outline outline{
      .extent = 10,
      .buffers = {{.length = 100, .distribution = Distribution::partitioned, .halo = 2},
                  {.length = 10,
                   .access = Access::write_only,
                   .distribution = Distribution::partitioned},
                  {.length = 3, .distribution = Distribution::reduced_by_sum}},
      .outputs = {1},
      .plan = {7, {{}, {.shares = {0, 2}, .divisible = true}}}};

  const balance::Job job = job_of(outline, false);
  EXPECT_EQ(job.held.bytes(1), 40 + 4 + 12);
  EXPECT_EQ(job.uploaded.bytes(1), 40 + 12);
  EXPECT_EQ(job.downloaded.bytes(1), 4);
  ASSERT_EQ(job.exchanges.size(), 1);
  EXPECT_EQ(job.exchanges[0].halo, 2);
  EXPECT_EQ(job.exchanges[0].halo_slice_bytes, 40);
  EXPECT_EQ(job.exchanges[0].reduced_bytes, 12);
  EXPECT_EQ(job_of(outline, true).uploaded.bytes(1), 0);

  EXPECT_FALSE(overlapped(job, outline).exchanges[0].overlaps) << "a reduction waits for it all";
  outline.plan.phases[1].shares = {0};
  EXPECT_TRUE(overlapped(job, outline).exchanges[0].overlaps);
  outline.plan.phases[1].divisible = false;
  EXPECT_FALSE(overlapped(job, outline).exchanges[0].overlaps);
}

TEST(JobShape, WeightsAlwaysCoverTheAxis) {
  EXPECT_THAT(shares_by_weight(std::array{1.0, 1.0, 1.0}, 10), ElementsAre(3, 4, 3));
  EXPECT_THAT(shares_by_weight(std::array{0.0, 7.0, 3.0, 0.0}, 10), ElementsAre(0, 7, 3, 0));
}

}  // namespace
}  // namespace portune::orchestrator
