#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <regex>

#include "orchestrator/cluster/stop_signal.hpp"
#include "tests/orchestrator/split/mixer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/split_rig.hpp"
#include "worker/executor/held_buffers.hpp"
#include "worker/problems/survey.hpp"
#include "worker/split/part/routes.hpp"

namespace portune::testing {
namespace {

using namespace orchestrator;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::Property;
using ::testing::Throws;
using ::testing::ThrowsMessage;

ProblemBundle mixer_of(const std::string& size) {
  return worker::gather_problem(build_path("tests/mixer.so"), {size});
}

std::vector<Values> with_faults(const std::vector<mixer::Fault>& faults) {
  std::vector<Values> configurations;
  configurations.reserve(faults.size());
  for (const mixer::Fault fault : faults) {
    configurations.push_back({std::int64_t{fault}});
  }
  return configurations;
}

std::vector<Values> sound_parts(std::size_t count) {
  return with_faults(std::vector(count, mixer::none));
}

/// Idle parts, and parts of a single slice, are frequent.
Split random_split(std::int64_t extent, std::size_t parts, std::mt19937& random) {
  Split split(parts);
  for (std::int64_t& slices : split) {
    const std::int64_t most = random() % 2 == 0 ? std::min<std::int64_t>(extent, 2) : extent / 2;
    slices = std::uniform_int_distribution<std::int64_t>(0, most)(random);
    extent -= slices;
  }
  split[random() % parts] += extent;
  return split;
}

void expect_nothing_left_behind() {
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child process is left";
  // Its key, number, permissions and size come before its creator.
  const std::regex own_segment(R"(\n *(\S+ +){4})" + std::to_string(getpid()) + " ");
  EXPECT_FALSE(std::regex_search(read_file("/proc/sysvipc/shm"), own_segment));
}

auto fails_in_part(std::size_t part, const std::string& reason) {
  return Throws<PartFailure>(
      AllOf(Property(&PartFailure::part, part),
            Property(&PartFailure::what, AllOf(HasSubstr(" on host: "), HasSubstr(reason)))));
}

struct Setting {
  std::int64_t rows = 0;
  /// The other sizes.
  std::string rest;
  std::vector<Rank> ranks;
  int runs = 0;
};

class AnySplit : public ::testing::TestWithParam<Setting> {};

TEST_P(AnySplit, GivesTheBitsOfOneDeviceHoweverSlicesMove) {
  const auto& [rows, rest, ranks, runs] = GetParam();
  SplitRig rig({.ranks = std::ranges::max(ranks) + 1});
  SplitJob job = rig.open(mixer_of(std::to_string(rows) + rest), sound_parts(ranks.size()), ranks);
  Split alone(ranks.size());
  alone.back() = rows;
  job.run(alone);
  const Verdict verdict = job.verify();
  ASSERT_EQ(verdict.fault, std::nullopt);
  ASSERT_EQ(verdict.against, "the reference");
  const std::vector<std::string> expected = job.outputs();

  std::mt19937 random(static_cast<unsigned>(rows));
  for (int run = 0; run < runs; ++run) {
    const auto steer = [&, rows = rows](const Checkpoint& checkpoint) {
      return Course{random_split(rows, checkpoint.split.size(), random), 1 + checkpoint.step % 2};
    };
    const Split split = random_split(rows, ranks.size(), random);
    job.run(split, {.host_transfers = run % 5 == 0,
                    .overlap = run % 2 == 0,
                    .steer = run % 3 == 2 ? nullptr : std::function(steer)});
    ASSERT_TRUE(job.outputs() == expected) << "run " << run;
    ASSERT_EQ(job.verify().fault, std::nullopt) << "run " << run;
  }
}

INSTANTIATE_TEST_SUITE_P(SplitJob, AnySplit,
                         ::testing::Values(Setting{61, "x3x1x6", {0, 0, 0}, 18},
                                           Setting{47, "x2x5x5", {1, 0, 2, 1}, 12},
                                           Setting{9, "x5x12x4", {1, 2}, 6}));

// A row is larger than a ring, and than what a part is shifted through.
TEST(SplitJob, LargeSlicesTravelAndShiftInPieces) {
  SplitRig rig({.ranks = 2});
  SplitJob job = rig.open(mixer_of("4x270000x1x3x2"), sound_parts(2));
  const auto there_and_back = [](const Checkpoint& checkpoint) {
    return Course{checkpoint.step == 1 ? Split{2, 2} : Split{1, 3}};
  };
  job.run({1, 3}, {.steer = there_and_back});
  const std::vector<std::string> moved = job.outputs();
  job.run({4, 0});
  EXPECT_TRUE(job.outputs() == moved);
}

TEST(SplitJob, OutlineNeedsNoDevice) {
  const worker::Outline outline =
      worker::outline_job(mixer_of("50x3x2x7"), Language::opencl, sound_parts(1)).at(0);
  EXPECT_EQ(outline.extent, 50);
  EXPECT_EQ(outline.plan.steps, 7);
  EXPECT_EQ(outline.granularity, mixer::rows_per_group);
  EXPECT_THAT(outline.launches, ElementsAre(1, 1, 0));
  EXPECT_THAT(outline.outputs, ElementsAre(1, 3, 4, 5, 6, 7, 8));
}

TEST(SplitJob, APlanThatSharesAnUnknownBufferIsRefused) {
  const auto outline = [] {
    return worker::outline_job(mixer_of("40"), Language::opencl, with_faults({mixer::oversharing}));
  };
  EXPECT_THAT(outline, ThrowsMessage<InputError>(HasSubstr("phase 1 of mixer shares buffer 9")));
}

TEST(SplitJob, CheckpointsComeWhenAskedAndAccountForTheRun) {
  SplitRig rig;
  SplitJob job = rig.open(mixer_of("40x3x1x9"), sound_parts(3));
  std::vector<std::int64_t> steps;
  const auto steer = [&](const Checkpoint& checkpoint) {
    steps.push_back(checkpoint.step);
    EXPECT_GT(checkpoint.parts[0].computing, checkpoint.parts[0].kernels);
    return Course{{10, 0, 30}, 3};
  };
  const RunReport report =
      job.run({25, 0, 15}, {.host_transfers = true, .steer = steer, .first_checkpoint = 2});
  EXPECT_THAT(steps, ElementsAre(2, 5, 8));
  EXPECT_THAT(report.split, ElementsAre(10, 0, 30));
  EXPECT_EQ(report.moves, 1);
  EXPECT_EQ(report.parts[1].computing.count(), 0);
  const worker::PartTimes& times = report.parts[0];
  EXPECT_GT(std::min({times.kernels, times.exchanging, times.transferring, times.moving}).count(),
            0);
  EXPECT_EQ(times.compiling.count(), 0);
  EXPECT_GE(report.wall,
            times.computing + times.waiting + times.exchanging + times.transferring + times.moving);

  EXPECT_EQ(job.run({4, 4, 0}, {.steps = 2}).steps, 2);
  EXPECT_THROW(std::ignore = job.verify(), std::logic_error);
  EXPECT_THROW(job.run({4, 4, 0}), InputError);
}

TEST(SplitJob, HalosAndTheLinkFeelTheTransportsDelay) {
  constexpr Seconds latency = Milliseconds(5);
  SplitRig rig({.ranks = 2, .latency = latency});
  SplitJob job = rig.open(mixer_of("40x3x1x4"), sound_parts(2));
  EXPECT_GE(job.measure_link(0, 1).latency_ms, Milliseconds(latency).count());
  // Each step has two exchanges, and a part can be one ahead.
  EXPECT_GE(job.run({20, 20}).wall, 7 * latency);
}

TEST(SplitJob, OverlapComputesWholeTilesOfTheBoundariesFirst) {
  using namespace worker::splitting;
  const worker::Outline outline =
      worker::outline_job(mixer_of("50x3x5"), Language::opencl, sound_parts(1)).at(0);
  const Layout layout{{0, 17}, {17, 47}, {47, 50}};
  const auto stretches = [&](std::size_t part) {
    const Routes routes = routes_after(outline.plan.phases.at(0), outline, layout, part);
    return boundaries_first(layout[part], routes, part, outline.granularity);
  };
  EXPECT_THAT(stretches(0), ElementsAre(Range{12, 17}, Range{0, 12}));
  EXPECT_THAT(stretches(1), ElementsAre(Range{17, 25}, Range{41, 47}, Range{25, 41}));
  EXPECT_THAT(stretches(2), ElementsAre(layout[2]));
}

TEST(SplitJob, RunsWhatNoDeviceHasRoomFor) {
  SplitRig rig;
  rig.device().limits.allocation_bytes = 2 * worker::guard_bytes + sizeof(std::uint32_t) * 22 * 3;
  SplitJob job = rig.open(mixer_of("40x3x1x4x2"), sound_parts(2));
  EXPECT_THAT(
      [&] {
        job.run({21, 19});
      },
      ThrowsMessage<InputError>(HasSubstr("has room for 20 slices, and not for 21")));
  job.run({20, 20});
  const Verdict verdict = job.verify(sound_parts(1));
  EXPECT_EQ(verdict.against, "");
  EXPECT_THAT(verdict.notes, ElementsAre(HasSubstr("no device has room for the whole job")));
}

TEST(SplitJob, FindsWrongOutputsAndStrayWrites) {
  SplitRig rig;
  SplitJob job =
      rig.open(mixer_of("40x3x1x4"), with_faults({mixer::none, mixer::wrong, mixer::stray}));
  job.run({20, 20, 0});
  EXPECT_THAT(job.verify().fault, Optional(HasSubstr("cells[")));
  const auto has_strayed = Optional(HasSubstr("wrote outside a buffer, at trail[-1]"));
  job.run({20, 0, 20});
  EXPECT_THAT(job.verify().fault, has_strayed);
  for (const Split& later : {Split{10, 0, 30}, Split{40, 0, 0}}) {
    const auto steer = [&](const Checkpoint& /*checkpoint*/) { return Course{later, 9}; };
    job.run({20, 0, 20}, {.steer = steer, .first_checkpoint = 2});
    EXPECT_THAT(job.verify().fault, has_strayed);
  }
}

TEST(SplitJob, WithoutAReferenceTheDefaultConfigurationDecides) {
  SplitRig rig;
  SplitJob job =
      rig.open(mixer_of("40x3x1x4x2"), with_faults({mixer::none, mixer::wrong, mixer::none}));
  const auto verdict_on = [&](const Split& split) {
    job.run(split);
    return job.verify(with_faults({mixer::unbuildable, mixer::none}));
  };
  EXPECT_THAT(verdict_on({0, 40, 0}).fault, Optional(HasSubstr("cells[")));
  const Verdict divided = verdict_on({10, 0, 30});
  EXPECT_EQ(divided.fault, std::nullopt);
  EXPECT_THAT(divided.against, HasSubstr("a stand-in for the default configuration"));
  const Verdict alone = verdict_on({40, 0, 0});
  EXPECT_EQ(alone.against, "");
  EXPECT_THAT(alone.notes, ElementsAre(HasSubstr("the very configuration that defines them")));
}

TEST(SplitJob, PartsMustAgreeInTheirPlan) {
  SplitRig rig;
  EXPECT_THAT(
      [&] {
        std::ignore =
            rig.open(mixer_of("40"), with_faults({mixer::none, mixer::longer})).outlines();
      },
      ThrowsMessage<InputError>(HasSubstr("must be declared uniform")));
}

TEST(SplitJob, APartsFailureIsNamedAndLeavesTheClusterFitForAnotherJob) {
  {
    SplitRig rig({.ranks = 2});
    const auto run_with = [&](mixer::Fault fault, const worker::MeasuringSettings& settings = {}) {
      SplitJob job = rig.open(mixer_of("40"), with_faults({mixer::none, fault}), {}, settings);
      job.run({20, 20});
      return job.verify().fault;
    };
    EXPECT_THAT([&] { return run_with(mixer::unbuildable); }, fails_in_part(1, "no such luck"));
    EXPECT_THAT([&] { return run_with(mixer::crash); }, fails_in_part(1, "crashed"));
    EXPECT_THAT([&] { return run_with(mixer::killed); }, fails_in_part(1, "SIGKILL"));
    EXPECT_THAT([&] { return run_with(mixer::hang, {.launch_timeout = Seconds(0.5)}); },
                fails_in_part(1, "a launch took longer than 500 ms"));
    EXPECT_EQ(run_with(mixer::none), std::nullopt);
  }
  expect_nothing_left_behind();
}

TEST(SplitJob, ASilentRankFailsTheRun) {
  {
    SplitRig rig({.ranks = 2, .lease = Seconds(1)});
    SplitJob job = rig.open(mixer_of("40"), sound_parts(2));
    const auto cut_off = [&](const Checkpoint& checkpoint) {
      rig.cut_off(1);
      return Course{checkpoint.split};
    };
    EXPECT_THAT(
        [&] {
          job.run({20, 20}, {.steer = cut_off});
        },
        fails_in_part(1, "rank 1 has left or does not answer"));
  }
  expect_nothing_left_behind();
}

// A stop signal is never forgotten, so it gets a process of its own.
TEST(SplitJobDeathTest, ASignalStopsTheRun) {
  const auto interrupted_run = [] {
    catch_stop_signals();
    try {
      SplitRig rig;
      const auto interrupt = [](const Checkpoint& checkpoint) {
        std::raise(SIGINT);
        return Course{checkpoint.split};
      };
      rig.open(mixer_of("40"), sound_parts(2)).run({20, 20}, {.steer = interrupt});
    } catch (const SystemError& error) {
      expect_nothing_left_behind();
      std::fputs(error.what(), stderr);
    }
    std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(interrupted_run(), ::testing::ExitedWithCode(0), "stopped by a signal");
}

}  // namespace
}  // namespace portune::testing
