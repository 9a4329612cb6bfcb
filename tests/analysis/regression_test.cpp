#include "analysis/regression.hpp"

#include <gmock/gmock.h>

#include "analysis/changes.hpp"
#include "tests/analysis/nights.hpp"

namespace portune::analysis {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Field;
using ::testing::IsEmpty;
using testing::log_normal;
using testing::MadeUpNight;
using testing::Noise;
using ::testing::StartsWith;

void add_heats(MadeUpNight& night, const std::vector<double>& times_ms,
               const char* strategy = heat_strategy) {
  for (const double time_ms : times_ms) {
    night.heat_of(std::vector(7, time_ms), strategy);
  }
}

MadeUpNight night_of(const std::vector<double>& times_ms,
                     const std::function<void(ProblemRecord&, DeviceRecord&)>& edit = {}) {
  MadeUpNight night(edit);
  add_heats(night, times_ms);
  return night;
}

std::vector<double> around(double time_ms) {
  return {time_ms, 1.002 * time_ms, 0.998 * time_ms, 1.004 * time_ms, 0.996 * time_ms};
}

Comparison against_100_ms(const MadeUpNight& tonight) {
  return compare(tonight.run, night_of(around(100)).run).at(0);
}

/// How often each verdict ends 200 pairs of nights, with rechecks where `bench` would hold them.
std::map<Verdict, int> verdicts_under(const Noise& noise, double factor, int heats) {
  Dice dice(1);
  const auto measure = [&](MadeUpNight& night, double level, const char* strategy) {
    for (int heat = 0; heat < heats; ++heat) {
      const double centre = level * log_normal(dice, noise.between_heats);
      std::vector<double> samples(15);
      std::ranges::generate(samples,
                            [&] { return centre * log_normal(dice, noise.between_samples); });
      night.heat_of(samples, strategy);
    }
  };
  std::map<Verdict, int> counts;
  for (int pair = 0; pair < 200; ++pair) {
    MadeUpNight baseline;
    MadeUpNight tonight;
    const double level = factor * log_normal(dice, noise.between_nights);
    measure(baseline, log_normal(dice, noise.between_nights), heat_strategy);
    measure(tonight, level, heat_strategy);
    if (compare(tonight.run, baseline.run).at(0).slowdown.value().ratio > 1 + default_threshold) {
      measure(tonight, level, recheck_strategy);
    }
    ++counts[compare(tonight.run, baseline.run).at(0).verdict];
  }
  return counts;
}

// In both, a race alone shows next to nothing of how much the nights differ.
constexpr Noise quiet{.between_nights = 0.005, .between_heats = 0.003, .between_samples = 0.001};
constexpr Noise noisy{.between_nights = 0.1, .between_heats = 0.1, .between_samples = 0.01};

TEST(Regression, OnAQuietMachineUnchangedNightsAreSteadyAndTenPercentIsCaught) {
  for (const int heats : {3, 5}) {
    std::map<Verdict, int> unchanged = verdicts_under(quiet, 1, heats);
    EXPECT_EQ(unchanged[Verdict::slower], 0);
    EXPECT_GE(unchanged[Verdict::steady], 195);
    std::map<Verdict, int> slowed = verdicts_under(quiet, 1.1, heats);
    EXPECT_GE(slowed[Verdict::slower], 190);
    EXPECT_EQ(slowed[Verdict::steady], 0);
  }
}

TEST(Regression, OnANoisyMachineItSaysSoButCatchesAGrossSlowdown) {
  std::map<Verdict, int> unchanged = verdicts_under(noisy, 1, 5);
  EXPECT_EQ(unchanged[Verdict::slower], 0);
  EXPECT_GE(unchanged[Verdict::inconclusive], 195);
  EXPECT_EQ(verdicts_under(noisy, 1.1, 5)[Verdict::steady], 0);
  EXPECT_GE(verdicts_under(noisy, 20, 5)[Verdict::slower], 190);
}

TEST(Regression, ASlowdownIsOnlySuspectUntilRechecksConfirmIt) {
  MadeUpNight tonight = night_of(around(110));
  EXPECT_EQ(against_100_ms(tonight).verdict, Verdict::suspect);

  MadeUpNight recovered = tonight;
  add_heats(recovered, around(100), recheck_strategy);
  EXPECT_EQ(against_100_ms(recovered).verdict, Verdict::inconclusive);

  add_heats(tonight, around(110), recheck_strategy);
  const Comparison comparison = against_100_ms(tonight);
  EXPECT_EQ(comparison.verdict, Verdict::slower);
  EXPECT_NEAR(comparison.slowdown.value().ratio, 1.1, 1e-3);
  EXPECT_THAT(comparison.changes, IsEmpty());
}

TEST(Regression, OneDisturbedHeatDecidesNothing) {
  EXPECT_EQ(against_100_ms(night_of({100, 100.2, 300, 99.9, 100.1})).verdict, Verdict::steady);
}

TEST(Regression, SteadyLoadThatSparesSomeSamplesIsNoRegression) {
  MadeUpNight tonight;
  for (const char* strategy : {heat_strategy, recheck_strategy}) {
    for (const double time_ms : around(200)) {
      tonight.heat_of({100, time_ms, time_ms, time_ms, time_ms}, strategy);
    }
  }
  EXPECT_EQ(against_100_ms(tonight).verdict, Verdict::inconclusive);
}

TEST(Regression, ASlowdownMustStandOutFromTheNoise) {
  MadeUpNight tonight;
  for (const char* strategy : {heat_strategy, recheck_strategy}) {
    add_heats(tonight, {130, 135, 140, 145, 150, 135, 140, 145}, strategy);
  }
  const Comparison comparison = against_100_ms(tonight);
  EXPECT_GT(comparison.slowdown.value().interval.value().low, 1 + default_threshold);
  EXPECT_EQ(comparison.verdict, Verdict::inconclusive);
}

TEST(Regression, AGrossChangeCountsHoweverWideItsInterval) {
  MadeUpNight tonight;
  for (const char* strategy : {heat_strategy, recheck_strategy}) {
    add_heats(tonight, {260, 280, 300, 320, 340}, strategy);
  }
  const MadeUpNight baseline = night_of({85, 93, 100, 107, 115});
  const Comparison comparison = compare(tonight.run, baseline.run).at(0);
  const Interval interval = comparison.slowdown.value().interval.value();
  EXPECT_LT(interval.low, interval.high / interval.low);
  EXPECT_EQ(comparison.verdict, Verdict::slower);
  EXPECT_EQ(compare(baseline.run, tonight.run).at(0).verdict, Verdict::faster);
}

TEST(Regression, TooFewHeatsGiveARatioButNoVerdict) {
  const Comparison comparison = against_100_ms(night_of({200, 200}));
  EXPECT_EQ(comparison.verdict, Verdict::inconclusive);
  EXPECT_FALSE(comparison.slowdown.value().interval);
  EXPECT_NEAR(comparison.slowdown.value().ratio, 2, 1e-3);
}

TEST(Regression, TheThresholdComesFromTheRun) {
  MadeUpNight tonight;
  tonight.files[threshold_file] = "0.2";
  add_heats(tonight, around(110));
  EXPECT_EQ(against_100_ms(tonight).verdict, Verdict::steady);
  EXPECT_EQ(against_100_ms(night_of(around(90))).verdict, Verdict::faster);
}

TEST(Regression, AClassIsMatchedAcrossANewDriverThatRenamesItAndChangesAreNamed) {
  const Comparison comparison =
      against_100_ms(night_of(around(100), [](ProblemRecord& problem, DeviceRecord& device) {
        problem.identity["kernel source"] = "5678";
        device.device_class.driver = "4.0";
        device.device_class.model = "Model A+";
      }));
  EXPECT_EQ(comparison.verdict, Verdict::steady);
  EXPECT_THAT(comparison.changes,
              ElementsAre("kernel source", "model Model A, now Model A+", "driver 3.1, now 4.0"));
}

TEST(Changes, AnotherSizeExplainsOtherDataButNoOtherCode) {
  const ProblemRecord small{.sizes = {{"n", 1}}};
  const auto changes_with = [&](const std::string& part, std::int64_t size) {
    return changes_besides_size(small, {.identity = {{part, "new"}}, .sizes = {{"n", size}}});
  };
  for (const char* code : {"kernel source", "kernel name", "CUDA compiler options", "source",
                           "workload library", "argument gain"}) {
    EXPECT_THAT(changes_with(code, 2), ElementsAre(code));
  }
  for (const char* data : {"input data", "input library", "arguments", "launch geometry"}) {
    EXPECT_THAT(changes_with(data, 2), IsEmpty());
    EXPECT_THAT(changes_with(data, 1), ElementsAre(data));
  }
  EXPECT_THAT(changes_with("measuring method", 1), IsEmpty());
  EXPECT_THAT(changes_with("referee", 1), IsEmpty());
  EXPECT_THAT(changes_besides_size({}, {.parameters = {"local_padding_bytes"}}), IsEmpty());
  EXPECT_THAT(changes_besides_size({}, {.parameters = {"x"}}), ElementsAre("list of parameters"));
}

TEST(Regression, OtherSizesAreNotCompared) {
  const Comparison comparison = against_100_ms(night_of(
      around(400), [](ProblemRecord& problem, DeviceRecord&) { problem.sizes["width"] = 2560; }));
  EXPECT_EQ(comparison.verdict, Verdict::no_baseline);
  EXPECT_FALSE(comparison.slowdown);
}

TEST(Regression, OtherHardwareIsNewAndTheOldIsMissing) {
  const MadeUpNight tonight = night_of(around(100), [](ProblemRecord&, DeviceRecord& device) {
    device.device_class.compute_units = 8;
  });
  const std::vector<Comparison> all = compare(tonight.run, night_of(around(100)).run);
  ASSERT_THAT(all, ElementsAre(Field(&Comparison::verdict, Verdict::no_baseline),
                               Field(&Comparison::verdict, Verdict::missing)));
  EXPECT_TRUE(all[1].is_class_missing);
}

TEST(Regression, BesideAnUnchangedClassOnlyItsFormerDevicesAreComparedWithIt) {
  MadeUpNight baseline = night_of(around(100));
  MadeUpNight tonight = baseline;
  DeviceRecord second = baseline.run.devices().front();
  second.address = "another slot";
  DeviceRecord capped = second;
  capped.device_class.power_limit_w = 350;
  tonight.run.add(capped);
  for (const double time_ms : around(200)) {
    tonight.heat({{1, time_ms}}, 1);
  }
  const auto verdicts_are = [](Verdict of_capped) {
    return ElementsAre(Field(&Comparison::verdict, Verdict::steady),
                       Field(&Comparison::verdict, of_capped));
  };
  EXPECT_THAT(compare(tonight.run, baseline.run), verdicts_are(Verdict::no_baseline));

  baseline.run.add(second);
  EXPECT_THAT(compare(tonight.run, baseline.run), verdicts_are(Verdict::suspect));
}

TEST(Regression, AProblemThatIsGoneDoesNotMakeItsClassMissing) {
  const MadeUpNight tonight =
      night_of(around(100), [](ProblemRecord& problem, DeviceRecord&) { problem.name = "other"; });
  const Comparison gone = compare(tonight.run, night_of(around(100)).run).at(1);
  EXPECT_EQ(gone.verdict, Verdict::missing);
  EXPECT_FALSE(gone.is_class_missing);
}

TEST(Regression, AProblemWithOnlyFailuresIsBroken) {
  MadeUpNight tonight;
  tonight.add(testing::failed(1, Status::compile_failed));
  EXPECT_EQ(against_100_ms(tonight).verdict, Verdict::broken);
}

/// X=2 wins, and X=1 is the default.
MadeUpNight night_with_a_winner() {
  MadeUpNight night;
  for (const double time_ms : around(100)) {
    night.heat({{1, 2 * time_ms}, {2, time_ms}, {3, 1.01 * time_ms}});
  }
  return night;
}

Comparison when_failing(std::int64_t x, const MadeUpNight& baseline = night_with_a_winner()) {
  MadeUpNight tonight = night_with_a_winner();
  tonight.add(testing::failed(x, Status::wrong_result, "out[3] differs\nand more"));
  return compare(tonight.run, baseline.run).at(0);
}

TEST(Regression, AWinnerOrADefaultThatNoLongerWorksIsNamed) {
  for (const auto& [x, role] : {std::pair(1, "the default ("), {2, "the earlier winner ("}}) {
    const Comparison comparison = when_failing(x);
    EXPECT_EQ(to_text(comparison.verdict), "failing");
    EXPECT_THAT(comparison.failures,
                ElementsAre(AllOf(StartsWith(role + ("X=" + std::to_string(x))),
                                  EndsWith("now fails with wrong_result: out[3] differs"))));
  }
}

TEST(Regression, OtherFailuresAndOldOnesAreNotNew) {
  EXPECT_THAT(when_failing(3).failures, IsEmpty());
  MadeUpNight baseline = night_with_a_winner();
  baseline.add(testing::failed(1, Status::wrong_result));
  EXPECT_THAT(when_failing(1, baseline).failures, IsEmpty());
}

TEST(Regression, AWinnerThatWasNotTriedOrIsNoLongerAllowedIsNoFailure) {
  const MadeUpNight baseline = night_with_a_winner();
  MadeUpNight tonight = night_of(around(100));
  EXPECT_THAT(compare(tonight.run, baseline.run).at(0).failures, IsEmpty());

  tonight.add(testing::failed(2, Status::wrong_result));
  SessionRecord narrowed = tonight.run.sessions().back();
  narrowed.excluded_rows = {static_cast<Row>(tonight.run.result_count() - 1)};
  tonight.run.add(narrowed);
  EXPECT_THAT(compare(tonight.run, baseline.run).at(0).failures, IsEmpty());
}

}  // namespace
}  // namespace portune::analysis
