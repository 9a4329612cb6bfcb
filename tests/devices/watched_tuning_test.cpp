// `tune --counters`, on this machine's CPU and on the mock driver's card with the mock NVML.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/devices/mock_card.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

std::optional<double> counter(const StoredResult& result, const char* name) {
  return value_of(result.measurement.counters, name);
}

std::size_t occurrences(const std::string& text, const std::string& words) {
  std::size_t count = 0;
  for (std::size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) {
    ++count;
  }
  return count;
}

TEST(WatchedTuning, CountsEveryResultAndReadsTheWinnersEnergy) {
  const Tuning tuning;

  const Finished finished = tuning.tune({"--counters", "--budget", "1"}, on_mock_card(""));

  const std::vector<StoredResult> results = tuning.results();
  ASSERT_EQ(results.size(), 2) << finished.err;
  const StoredResult& searched = results[0];
  const StoredResult& raced = results[1];
  EXPECT_GT(counter(searched, "sm_activity_percent"), 0);
  EXPECT_GT(counter(raced, "sm_activity_percent"), 0);
  EXPECT_EQ(counter(searched, "energy_j"), std::nullopt);
  EXPECT_GT(counter(raced, "energy_j"), 0);
  EXPECT_NEAR(counter(raced, "power_w").value_or(0), 300, 60);
}

TEST(WatchedTuning, MeasuresResultsThatWereStoredWithoutCountersOnceMore) {
  const Tuning tuning;
  tuning.tune();
  EXPECT_EQ(counter(tuning.results().back(), "cpu_time_ms"), std::nullopt);

  const Finished second = tuning.tune({"--counters", "--budget", "2"});
  const Finished third = tuning.tune({"--counters"});

  EXPECT_THAT(third.err, Not(HasSubstr("measured again")));
  if (second.err.find("perf does not give cpu_time_ms") != std::string::npos) {
    GTEST_SKIP() << "perf events are not allowed here";
  }
  EXPECT_THAT(second.err, HasSubstr("measured again: 4"));
  ASSERT_EQ(tuning.searched().size(), 8);
  EXPECT_GT(counter(tuning.searched().back(), "cpu_time_ms"), 0);
}

TEST(WatchedTuning, CountersThatAnInstrumentOnceFailedToGiveAreGatheredLater) {
  const Tuning tuning;
  const Words options{"--counters", "--budget", "1"};
  tuning.tune(options, on_mock_card("pascal"));
  EXPECT_THAT(tuning.tune(options, on_mock_card("pascal")).err, Not(HasSubstr("measured again")));

  EXPECT_THAT(tuning.tune(options, on_mock_card("")).err, HasSubstr("measured again: 1"));
  EXPECT_GT(counter(tuning.searched().back(), "sm_activity_percent"), 0);
  // The winner races again, which is where its energy is read.
  EXPECT_GT(tuning.results().back().final_round, 1);
  EXPECT_GT(counter(tuning.results().back(), "energy_j"), 0);
}

TEST(WatchedTuning, InstrumentsThatFailCostOnlyTheirCountersWhichAGoalAsksForAgain) {
  const Tuning tuning;
  const Words options{"--counters", "--budget", "1"};
  tuning.tune(options, on_mock_card("pascal"));

  const Finished finished =
      tuning.tune(options + Words{"--objective", "sm_activity_percent"}, on_mock_card("lost"));

  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("measured again: 1"));
  EXPECT_THAT(finished.err, HasSubstr("GPU is lost"));
  const StoredResult winner = tuning.results().back();
  EXPECT_EQ(winner.verdict(), "ok");
  EXPECT_GT(counter(winner, "sm_activity_percent"), 0);
  EXPECT_EQ(counter(winner, "energy_j"), std::nullopt);
}

TEST(WatchedTuning, AFaultThatShowsOnlyInTheWatchedRunsFailsTheConfiguration) {
  // Within the tolerance, its output counts the runs since it was poisoned. Timing takes 32 at
  // most.
  ProblemSketch sketch;
  sketch.kernel = R"(
      __kernel void run(__global float* out) {
        const int i = get_global_id(0);
        out[i] = isnan(out[i]) ? 1 : out[i] + 1e-6f;
        if (out[i] > 1.00004f) out[64] = 0;
      })";
  sketch.arguments = R"({"Name": "out", "Type": "float", "MemoryType": "Vector", "Size": 64,
                         "AccessType": "WriteOnly"})";
  sketch.references = R"({"TargetName": "out", "FillType": "Constant", "FillValue": 1})";
  const Tuning tuning(sketch);

  tuning.tune({"--counters", "--budget", "1"}, on_mock_card(""));

  EXPECT_THAT(tuning.verdicts("p"), ElementsAre(Pair(0, HasSubstr("wrote outside a buffer"))));
}

TEST(WatchedTuning, AnInstrumentThatCrashesIsNotHeldAgainstAConfiguration) {
  const Tuning tuning;

  const Finished finished = tuning.tune({"--counters"}, on_mock_card("crashes"));

  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(occurrences(finished.err, "while an instrument was at work"), 1) << finished.err;
  EXPECT_THAT(tuning.verdicts("p"), ::testing::SizeIs(4));
  EXPECT_THAT(tuning.verdicts("p"), Each(Pair(::testing::_, "ok")));
}

}  // namespace
}  // namespace portune::testing
