#include <gmock/gmock.h>

#include <cstdlib>

#include "core/counters/attributes.hpp"
#include "devices/probe/cache.hpp"
#include "tests/devices/mock_card.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class RecordedEnergy : public ::testing::Test {
 protected:
  [[nodiscard]] Finished run_on_table(const std::string& command, const Words& options) {
    const std::string table = m_folder.write("table.csv",
                                             "x,time_ms,energy_j,registers\n"
                                             "1,1,9,96\n"
                                             "2,2,4,64\n"
                                             "3,3,5,32\n"
                                             "4,4,2,32\n");
    return run_portune(Words{command, table} + options);
  }

 private:
  TemporaryFolder m_folder;
};

TEST_F(RecordedEnergy, BestFollowsTheFlagsAndShowsTheFront) {
  const Finished thrifty = run_on_table("best", {"--objective", "energy", "--limit", "time_ms<=3"});
  EXPECT_EQ(thrifty.status, 0);
  EXPECT_THAT(thrifty.out,
              AllOf(HasSubstr("best       x=2\n"),
                    HasSubstr("front      1.000 ms, 9.000 J, 9000 W   x=1\n"
                              "             2.000 ms, 4.000 J, 2000 W   x=2\n"
                              "             4.000 ms, 2.000 J, 500.0 W  x=4  (breaks")));
  EXPECT_THAT(run_on_table("best", {"--limit", "registers<64"}).out, HasSubstr("best       x=3\n"));
  EXPECT_THAT(run_on_table("best", {"--limit", "energy_j<=4", "--json"}).out,
              AllOf(HasSubstr(R"("pareto_front")"), HasSubstr(R"("meets_limits": false)")));
}

TEST_F(RecordedEnergy, ReplayScoresAgainstTheOptimumWithinTheLimits) {
  const Finished replayed = run_on_table(
      "replay", {"--strategy", "exhaustive", "--budget", "3", "--objective", "energy"});
  EXPECT_THAT(replayed.out, AllOf(HasSubstr(R"("score":0.5)"), HasSubstr(R"("best_row":1)")));
  EXPECT_THAT(run_on_table("replay", {"--limit", "energy_j<=3"}).out,
              AllOf(HasSubstr(R"("score":1.0)"), HasSubstr(R"("best_row":3)")));
}

TEST_F(RecordedEnergy, AnUnmetLimitIsStatus1AndAnUnknownMetricStatus2) {
  for (const std::string command : {"best", "replay"}) {
    const Finished unmet = run_on_table(command, {"--limit", "energy_j<=1"});
    EXPECT_EQ(unmet.status, 1);
    EXPECT_THAT(unmet.out + unmet.err,
                HasSubstr("x=4 (4.000 ms, 2.000 J, 500.0 W), which misses energy_j<=1 by 100.0%"));
    const Finished unknown = run_on_table(command, {"--limit", "energy<=1"});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_THAT(unknown.err, HasSubstr("did you mean 'energy_j'?"));
  }
}

/// Each result's round, and whether it has a reading.
Words course_of(const Tuning& tuning) {
  Words course;
  for (const StoredResult& result : tuning.results()) {
    course.push_back(std::to_string(result.final_round) +
                     (value_of(result.measurement.counters, "energy_j") ? " read" : ""));
  }
  return course;
}

TEST(TuningForAGoal, ReusesTimesAndReadingsAsTheGoalChanges) {
  Tuning tuning;
  const auto tune = [&](const Words& goal) {
    return tuning.tune(Words{"--budget", "1"} + goal, on_mock_card(""));
  };
  tune({});
  // A probe would take longer than all the rest.
  setenv("XDG_CACHE_HOME", tuning.folder().path().c_str(), 1);
  devices::probe::Cache(tuning.results().at(0).device.device_class, true)
      .store({{std::string(attribute::base_power), "W", "probe", 100}});

  const Finished thrifty = tune({"--objective", "energy"});
  EXPECT_EQ(thrifty.status, 0) << thrifty.err;
  EXPECT_THAT(thrifty.out, AllOf(HasSubstr("least energy_j"), Not(HasSubstr("not confirmed"))));
  EXPECT_EQ(run_portune({"best", tuning.output()}).out, thrifty.out);
  EXPECT_THAT(course_of(tuning), ElementsAre("0", "1", "0 read", "2 read"));

  const Finished unmet = tune({"--limit", "power_w<=10"});
  EXPECT_EQ(unmet.status, 1);
  EXPECT_THAT(unmet.out, HasSubstr("which misses power_w<=10"));

  EXPECT_THAT(tune({}).out, AllOf(HasSubstr(" J, "), Not(HasSubstr("goal"))));
  EXPECT_THAT(course_of(tuning), ElementsAre("0", "1", "0 read", "2 read", "3"));
}

TEST(TuningForAGoal, RefusesWhatCannotBeMeasuredAndStoresNothing) {
  const Tuning tuning;
  for (const auto& [limit, complaint] : {std::pair("energy_j<=1", "Not Supported"),
                                         {"registrs<=1", "did you mean 'registers'?"},
                                         {"sm_activity_percent>=1", "Hopper"}}) {
    const Finished refused = tuning.tune({"--limit", limit}, on_mock_card("pascal"));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(complaint));
  }
  EXPECT_THAT(tuning.tune({"--limit", "sm_activity_percent>=1"}, on_mock_card("")).err,
              HasSubstr("only with --counters"));
  EXPECT_THAT(tuning.tune({"--counters", "--limit", "temperature_c<=80"}, on_mock_card("")).err,
              HasSubstr("only with --meter-all"));
  EXPECT_FALSE(std::filesystem::exists(tuning.output()));
}

}  // namespace
}  // namespace portune::testing
