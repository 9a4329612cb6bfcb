// The parts of the worker that need no device.

#include <gmock/gmock.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "portune/margins.hpp"
#include "tests/support/files.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/sampling.hpp"
#include "worker/host/scratch.hpp"
#include "worker/host/turns.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// How many samples are taken of a kernel whose times repeat `cycle_ms`, the first as warm-up.
std::size_t samples_taken(const std::vector<double>& cycle_ms, double incumbent_ms) {
  std::vector<double> samples;
  while (!has_enough_samples(
      {.warm_up_ms = cycle_ms.front(),
       .samples_ms = samples,
       .spent = Milliseconds(std::accumulate(samples.begin(), samples.end(), 0.0)),
       .incumbent_ms = incumbent_ms})) {
    samples.push_back(cycle_ms[(samples.size() + 1) % cycle_ms.size()]);
  }
  return samples.size();
}

TEST(Sampling, ASteadyContenderStopsEarly) { EXPECT_EQ(samples_taken({1.0, 1.001}, 1.0), 5U); }

TEST(Sampling, AShortKernelThatNeverSettlesStillStops) {
  EXPECT_EQ(samples_taken({0.005, 0.02, 0.011}, INFINITY), 32U);
}

TEST(Sampling, ALongKernelGetsEnoughForAMedian) {
  EXPECT_EQ(samples_taken({900, 1500}, INFINITY), 3U);
}

TEST(Sampling, AClearLoserIsDroppedAfterOneSampleUnlessSamplesAreCheap) {
  EXPECT_EQ(samples_taken({50, 80}, 10), 1U);
  EXPECT_EQ(samples_taken({0.05, 0.08}, 0.01), 5U);
}

TEST(Sampling, ANoisyNearTieIsSampledOnOnlyWhileItCouldLead) {
  EXPECT_EQ(samples_taken({15.2, 16.5, 17.4}, 15), 5U);
  EXPECT_GT(samples_taken({15.2, 16.5, 17.4}, 16.5), 25U);
}

TEST(Sampling, OneDisturbedSampleDoesNotMakeALoser) {
  EXPECT_GE(samples_taken({10, 90, 10, 10, 10, 10, 10}, 10), 5U);
}

TEST(Sampling, OnlyAClearLoserOfASlowRaceSitsOut) {
  const std::vector<double> samples = {130, 110, 120};
  EXPECT_TRUE(is_outrun(samples, 100));
  EXPECT_FALSE(is_outrun(samples, 108));
  EXPECT_FALSE(is_outrun(std::span(samples).first(2), 100));
}

TEST(Sampling, ARaceAlwaysHasEnoughLapsForAnInterval) {
  EXPECT_FALSE(has_enough_laps(5, true));
  EXPECT_TRUE(has_enough_laps(6, true));
  EXPECT_FALSE(has_enough_laps(60, false));
  EXPECT_TRUE(has_enough_laps(61, false));
}

/// The first mismatch, or "ok".
template <class T>
std::string judge(ElementType type, const std::vector<T>& actual, const std::vector<T>& expected,
                  const Check& check = {}) {
  const Buffer buffer{.name = "out", .type = type, .length = actual.size(), .check = check};
  const Elements got(type, std::as_bytes(std::span(actual)));
  const Elements wanted(type, std::as_bytes(std::span(expected)));
  return find_mismatch({buffer, got, got, wanted, slack_for(check, wanted)}).value_or("ok");
}

std::string judge_floats(const std::vector<float>& actual, const std::vector<float>& expected,
                         const Check& check = {}) {
  return judge(ElementType::float32, actual, expected, check);
}

template <class T>
bool accepts_error(ElementType type, double relative) {
  return judge<T>(type, {static_cast<T>(100 * (1 + relative))}, {static_cast<T>(100)}) == "ok";
}

TEST(Comparison, DefaultTolerancesSuitEachFloatingPointType) {
  EXPECT_TRUE(accepts_error<Half>(ElementType::float16, 1e-2));
  EXPECT_FALSE(accepts_error<Half>(ElementType::float16, 3e-2));
  EXPECT_TRUE(accepts_error<float>(ElementType::float32, 1e-4));
  EXPECT_FALSE(accepts_error<float>(ElementType::float32, 3e-4));
  EXPECT_TRUE(accepts_error<double>(ElementType::float64, 1e-10));
  EXPECT_FALSE(accepts_error<double>(ElementType::float64, 3e-10));
}

TEST(Comparison, IntegersMustBeEqualEvenBeyondWhatADoubleHolds) {
  constexpr std::int64_t large = std::int64_t{1} << 60;
  for (const Comparison comparison : {Comparison::element_wise, Comparison::sorted, Comparison::sum,
                                      Comparison::total_difference}) {
    EXPECT_EQ(judge<std::int64_t>(ElementType::int64, {large}, {large}, {comparison}), "ok");
    EXPECT_NE(judge<std::int64_t>(ElementType::int64, {large + 1}, {large}, {comparison}), "ok");
  }
}

TEST(Comparison, TheDefaultToleranceFollowsTheScaleOfTheOutput) {
  EXPECT_NE(judge_floats({0, 0}, {1e-9F, 2e-9F}), "ok");
  EXPECT_EQ(judge_floats({1e6F, 1e6F, 0.5F}, {1e6F, 1e6F, 0}), "ok");
}

TEST(Comparison, AMarkerInMostElementsDoesNotHideErrorsInTheRest) {
  EXPECT_THAT(judge_floats({FLT_MAX, FLT_MAX, FLT_MAX, 7}, {FLT_MAX, FLT_MAX, FLT_MAX, 3}),
              StartsWith("out[3] is 7, expected 3"));
}

TEST(Comparison, AGivenToleranceReplacesBothDefaults) {
  const Check check{.tolerance = {.absolute = 0.5}};
  EXPECT_EQ(judge_floats({1.5F}, {1}, check), "ok");
  EXPECT_NE(judge_floats({100'001}, {100'000}, check), "ok");
}

std::string judge_with_margins(const std::vector<float>& actual, const Margins& margins) {
  const std::vector<float> expected(actual.size(), 10);
  const Buffer buffer{.name = "out", .length = actual.size()};
  const Elements got(buffer.type, std::as_bytes(std::span(actual)));
  const Elements wanted(buffer.type, std::as_bytes(std::span(expected)));
  return find_mismatch({buffer, got, wanted, wanted, slack_for({}, wanted, margins), 0, margins})
      .value_or("ok");
}

TEST(Comparison, MarginsReplaceTheTolerance) {
  EXPECT_EQ(judge_with_margins({10, 10, 12}, {0, 0, 2}), "ok");
  EXPECT_THAT(judge_with_margins({10, 10, 13}, {0, 0, 2}),
              StartsWith("out[2] is 13, expected 10 within 2 "));
  EXPECT_THAT(judge_with_margins({10.00001F, 10, 10}, {0, 0, 2}), StartsWith("out[0] is"));
}

TEST(Comparison, WideMarginsOfMostElementsDoNotHideErrorsInTheRest) {
  EXPECT_THAT(judge_with_margins({11, 10, 10}, {0, 5, 5}), StartsWith("out[0] is 11"));
}

TEST(Comparison, AnInfiniteMarginAdmitsAllButAnUnwrittenElement) {
  const auto poison =
      std::bit_cast<float>(static_cast<std::uint32_t>(poison_of(ElementType::float32)));
  EXPECT_EQ(judge_with_margins({NAN, -INFINITY}, {INFINITY, INFINITY}), "ok");
  EXPECT_NE(judge_with_margins({poison, 10}, {INFINITY, INFINITY}), "ok");
}

TEST(Comparison, NansAndInfinitiesAgreeOnlyWithTheirLike) {
  const Check anything{.tolerance = {.absolute = 1e30, .relative = 1e30}};
  EXPECT_EQ(judge_floats({-NAN, INFINITY}, {NAN, INFINITY}), "ok");
  EXPECT_NE(judge_floats({NAN}, {1}, anything), "ok");
  EXPECT_NE(judge_floats({1}, {NAN}, anything), "ok");
  EXPECT_NE(judge_floats({1}, {INFINITY}, anything), "ok");
  EXPECT_NE(judge_floats({-INFINITY}, {INFINITY}, anything), "ok");
}

TEST(Comparison, AStrayNanFailsEveryKindOfComparison) {
  for (const Comparison comparison :
       {Comparison::sorted, Comparison::sum, Comparison::total_difference}) {
    EXPECT_NE(judge_floats({1, NAN, 2}, {1, 0, 2}, {comparison}), "ok");
  }
}

TEST(Comparison, AMismatchNamesTheFirstElementAndCountsTheOthers) {
  EXPECT_EQ(judge<std::int8_t>(ElementType::int8, {1, -5, 3, 9}, {1, 2, 3, 4}),
            "out[1] is -5, expected 2 (2 of 4 elements differ)");
}

TEST(Comparison, SortedOutputsMustHaveEachValueAsOften) {
  EXPECT_EQ(judge_floats({3, NAN, 1, 1}, {1, 1, 3, NAN}, {Comparison::sorted}), "ok");
  EXPECT_NE(judge_floats({3, 3, 1}, {1, 1, 3}, {Comparison::sorted}), "ok");
}

TEST(Comparison, ASumMayBeSpreadInAnyWayButNotLoseATerm) {
  EXPECT_EQ(judge_floats({4000, 6000}, {10'000}, {Comparison::sum}), "ok");
  EXPECT_THAT(judge_floats({4000, 5999}, {10'000}, {Comparison::sum}),
              StartsWith("the sum of out is 9999, expected 10000"));
}

TEST(Comparison, ATotalAllowsForTermsThatCancel) {
  EXPECT_EQ(judge_floats({1000.001F, -1000}, {0}, {Comparison::sum}), "ok");
  EXPECT_THAT(judge_floats({1001, -1000}, {0}, {Comparison::sum}),
              StartsWith("the sum of out is 1"));
}

TEST(Comparison, SmallDifferencesAddUpInATotalDifference) {
  const Check check{.comparison = Comparison::total_difference, .tolerance = {.absolute = 1}};
  EXPECT_EQ(judge_floats({0.5F, -0.5F, 0}, {0, 0, 0}, check), "ok");
  EXPECT_THAT(judge_floats({0.5F, -0.5F, 0.5F}, {0, 0, 0}, check), HasSubstr("add up to 1.5"));
}

class TurnsOfTwoRanks : public ::testing::Test {
 protected:
  testing::TemporaryFolder m_folder;
  Turns m_one{m_folder / "turns"};
  Turns m_other{m_folder / "turns"};
};

TEST_F(TurnsOfTwoRanks, ACardHasOneHolderEvenWithinARank) {
  std::optional<Claim> held = m_one.seize_card(0);
  EXPECT_TRUE(held);
  EXPECT_FALSE(m_one.seize_card(0));
  EXPECT_FALSE(m_other.seize_card(0));
  EXPECT_TRUE(m_other.seize_card(1));
  held.reset();
  EXPECT_TRUE(m_other.seize_card(0));
}

TEST_F(TurnsOfTwoRanks, BackgroundWorkSharesCoresAndTimingDoesNot) {
  std::optional<Claim> compiler = m_one.share({0, 1});
  EXPECT_TRUE(m_other.share({1}));
  EXPECT_FALSE(m_other.seize({1, 2}));
  compiler.reset();
  const std::optional<Claim> timing = m_other.seize({1, 2});
  EXPECT_TRUE(timing);
  EXPECT_FALSE(m_one.share({0, 1}));
  EXPECT_TRUE(m_one.share({0, 3}));
}

TEST_F(TurnsOfTwoRanks, AReservationTellsBackgroundWorkWhereToGo) {
  const std::optional<Claim> reserved = m_one.reserve({1, 3});
  EXPECT_THAT(m_other.unreserved({0, 1, 2, 3}), ElementsAre(0, 2));
}

TEST_F(TurnsOfTwoRanks, ARefusedClaimHoldsNothing) {
  const std::optional<Claim> held = m_one.seize({4});
  EXPECT_FALSE(m_other.seize({0, 4}));
  EXPECT_TRUE(m_one.seize({0}));
}

TEST_F(TurnsOfTwoRanks, AFlagStaysUpUntilTheLastLetsGo) {
  std::optional<Claim> first = m_one.raise(Turns::Flag::starved);
  std::optional<Claim> second = m_other.raise(Turns::Flag::starved);
  EXPECT_FALSE(m_one.is_raised(Turns::Flag::make_way));
  first.reset();
  EXPECT_TRUE(m_one.is_raised(Turns::Flag::starved));
  second.reset();
  EXPECT_FALSE(m_one.is_raised(Turns::Flag::starved));
}

TEST(Scratch, RanksShareItAndTheLastRemovesIt) {
  const std::string job = unique_name();
  std::optional<Scratch> first(job);
  std::optional<Scratch> second(job);
  const fs::path path = first->path();
  EXPECT_EQ(second->path(), path);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  first.reset();
  EXPECT_TRUE(fs::exists(path));
  second.reset();
  EXPECT_FALSE(fs::exists(path));
}

TEST(Scratch, ANewcomerSweepsUpAfterDeadJobsOnly) {
  const Scratch live(unique_name());
  const fs::path deserted = live.path().string() + "-dead";
  fs::create_directories(deserted / "pocl");
  const Scratch newcomer(unique_name());
  EXPECT_FALSE(fs::exists(deserted));
  EXPECT_TRUE(fs::exists(live.path()));
}

TEST(Durations, EveryUnitIsRead) {
  EXPECT_EQ(parse_duration("500ms"), Seconds(0.5));
  EXPECT_EQ(parse_duration("5"), Seconds(5));
  EXPECT_EQ(parse_duration("5s"), Seconds(5));
  EXPECT_EQ(parse_duration("1.5m"), Seconds(90));
  EXPECT_EQ(parse_duration("2min"), Seconds(120));
  EXPECT_EQ(parse_duration("2h"), Seconds(7200));
  EXPECT_EQ(parse_duration("1d"), Seconds(86'400));
}

TEST(Checksums, AreThoseThatStoredBaselinesHold) {
  const std::vector<float> values = {1, 2, 3, INFINITY};
  const std::vector<Counter> checksums = checksums_of(
      "out", Comparison::element_wise, {ElementType::float32, std::as_bytes(std::span(values))},
      {ElementType::float32, 0, 0});
  EXPECT_EQ(value_of(checksums, "checksum_1_of_out"), -3.5103633981198072);
  EXPECT_EQ(value_of(checksums, "checksum_2_of_out"), 1.6513362326659262);
  EXPECT_EQ(value_of(checksums, "checksum_non_finite_of_out"), 1657249068);
}

TEST(Durations, OnlyPositiveFiniteOnesAreAccepted) {
  for (const char* text : {"", "s", "0", "-1s", "5 s", "5x", "inf", "nan", "1e999s", "1h30m"}) {
    EXPECT_THROW(std::ignore = parse_duration(text), InputError) << text;
  }
}

}  // namespace
}  // namespace portune::worker
