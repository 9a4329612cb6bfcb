#include <gmock/gmock.h>

#include "core/error.hpp"
#include "orchestrator/nightly/lineup.hpp"
#include "orchestrator/nightly/suite.hpp"
#include "orchestrator/nightly/timetable.hpp"
#include "tests/analysis/nights.hpp"
#include "tests/orchestrator/rig.hpp"
#include "tests/support/files.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::MadeUpNight;
using testing::TemporaryFolder;
using ::testing::ThrowsMessage;

Values at(std::int64_t x) { return {x}; }
Values blur_at(std::int64_t x) { return {x, std::int64_t{1}}; }

TEST(Suite, AManifestsEntriesInheritItsSettingsAndItsFolder) {
  TemporaryFolder folder;
  folder.write("suite.json", R"({"size": "tiny", "budget": 7, "baseline": "old.h5", "problems": [
      "rodinia/nn",
      {"problem": "a/b.so", "name": "big", "size": 512, "threshold": "8%", "inputs": {"x": "y"},
       "arguments": {"swap": "a:b", "w": [1, 0.5]}}]})");

  const Suite suite = read_suite(folder.path());
  ASSERT_THAT(suite.entries,
              ElementsAre(Field(&SuiteEntry::problem, "rodinia/nn"),
                          Field(&SuiteEntry::problem, (folder / "a/b.so").string())));
  EXPECT_EQ(suite.pinned_baseline, (folder / "old.h5").string());
  EXPECT_THAT(suite.entries[0].settings.sizes, ElementsAre("tiny"));
  const SuiteEntry& big = suite.entries[1];
  EXPECT_THAT(big.settings.sizes, ElementsAre("512"));
  EXPECT_EQ(big.settings.budget, 7);
  EXPECT_EQ(big.settings.threshold, 0.08);
  EXPECT_THAT(big.inputs, ElementsAre("x=" + (folder / "y").string()));
  EXPECT_THAT(big.arguments, ElementsAre("swap=a:b", "w=[1,0.5]"));
}

TEST(Suite, AFolderHoldsItsProblemsAndThoseNamedAfterItsFolders) {
  TemporaryFolder folder;
  for (const char* name : {"b.so", "a/a.json", "a/data.json", "c.cl", "d.imcl", ".hidden.json"}) {
    folder.write(name, "");
  }
  EXPECT_THAT(read_suite(folder.path()).entries,
              ElementsAre(Field(&SuiteEntry::problem, (folder / "a/a.json").string()),
                          Field(&SuiteEntry::problem, (folder / "b.so").string()),
                          Field(&SuiteEntry::problem, (folder / "d.imcl").string())));
}

TEST(Suite, AnErrorNamesTheFileTheKeyAndTheCause) {
  const std::map<std::string, std::string> errors = {
      {R"({})", "the key 'problems' is missing"},
      {R"({"problems": []})", "problems: is empty"},
      {R"({"problems": ["a", "a"]})", "problems[1]: 'a' is listed twice"},
      {R"({"problems": ["a"], "budgte": 1})", "budgte: unknown key; did you mean 'budget'?"},
      {R"({"problems": [{"problem": "a", "budget": 1.5}]})", "problems[0].budget: 1.5 is not"},
      {R"({"problems": ["a"], "threshold": 5})", "threshold: '5' is neither"},
      {R"({"problems": ["a"], "size": true})", "size: expected a string"},
      {R"({"problems": ["a"], "training": 1})", "training: 1 is neither true nor false"},
      {R"({"problems": [)", "line 1"}};
  TemporaryFolder folder;
  for (const auto& [text, error] : errors) {
    const std::string file = folder.write("m.json", text);
    EXPECT_THAT([&] { std::ignore = read_suite(file); },
                ThrowsMessage<InputError>(HasSubstr("m.json: " + error)));
  }
}

TEST(Timetable, TimeThatOneLeavesGoesToTheRestAndHeatsKeepTheirs) {
  const auto searching_time = [](double now, double owed, std::size_t searches) {
    return next_search({Seconds(now), Seconds(3600), Seconds(owed), searches}).search.count() - now;
  };
  EXPECT_DOUBLE_EQ(searching_time(0, 0, 4), 600);
  EXPECT_DOUBLE_EQ(searching_time(0, 0, 3), 800);
  EXPECT_DOUBLE_EQ(searching_time(600, 300, 3), 600);
  EXPECT_GT(searching_time(3000, 5000, 3), 0);
}

TEST(Timetable, NoSearchOutlastsTheNight) {
  EXPECT_EQ(next_search({.now = Seconds(5), .end = Seconds(6), .searches = 9}).end, Seconds(6));
}

TEST(Lineup, EveryWinnerRunsOnEveryClassWhereItHasNotFailed) {
  MadeUpNight night;
  const DeviceId other = night.add_device("Model B");
  night.add(testing::timed(1, 9));
  night.add(testing::timed(2, 1));
  night.add(testing::timed(5, 7));
  night.add(testing::timed(3, 1), other);
  night.add(testing::failed(2, Status::invalid), other);

  const std::vector<Values> lineup = lineup_of(night.run, 0, std::vector<Values>{blur_at(4)});
  EXPECT_THAT(lineup, ElementsAre(blur_at(1), blur_at(2), blur_at(3), blur_at(4)));
  EXPECT_EQ(tally(night.run, 0, 0, lineup).runners, lineup);
  EXPECT_THAT(tally(night.run, 0, 1, lineup).runners,
              ElementsAre(blur_at(1), blur_at(3), blur_at(4)));
}

TEST(Lineup, ANewcomerNeedsAllItsHeats) {
  MadeUpNight night;
  night.heat({{1, 4}, {2, 2}});
  night.heat({{1, 4}, {2, 2}});
  EXPECT_EQ(tally(night.run, 0, 0, lineup_of(night.run, 0, {})).heats, 2);
  night.add(testing::timed(3, 1));
  EXPECT_EQ(tally(night.run, 0, 0, lineup_of(night.run, 0, {})).heats, 0);
}

TEST(Lineup, TheWorstSuspectIsRecheckedFirst) {
  using enum analysis::Verdict;
  const auto at_ratio = [](const char* problem, analysis::Verdict verdict, double ratio) {
    return analysis::Comparison{.problem = problem,
                                .verdict = verdict,
                                .slowdown = analysis::Slowdown{ratio, Interval{ratio, ratio}}};
  };
  const std::vector comparisons = {at_ratio("noisy", inconclusive, 3),
                                   at_ratio("bad", suspect, 1.2), at_ratio("worst", suspect, 1.1),
                                   at_ratio("well", steady, 1), at_ratio("worst", suspect, 2)};
  EXPECT_THAT(recheck_order(comparisons), ElementsAre("worst", "bad", "noisy"));
}

TEST(Heat, NewcomersAreTriedFirstAndThoseThatWorkRaceOnceOnTheChosenDevice) {
  Rig rig(50, {.strategy = "exhaustive", .default_configuration = at(0)}, {0, 0});
  rig.behaviour = [](Slot, std::int64_t x, worker::Job::Kind) {
    return x == 9 ? crash() : taking(1);
  };
  rig.searches[0]->record(at(7), 0, 1);
  rig.searches[0]->hold_heat({at(7), at(8), at(9)});
  rig.scheduler.race_on(1);
  rig.run();

  EXPECT_THAT(rig.tried(), ElementsAre(8, 9));
  EXPECT_THAT(rig.tried(1), ElementsAre(7, 8));
  EXPECT_THAT(rig.tried(2), IsEmpty());
  EXPECT_EQ(rig.results.back().slot, 1);
  EXPECT_TRUE(rig.scheduler.is_finished());
}

TEST(Heat, AFailureInTheRaceLeavesTheOthersToRaceAgain) {
  Rig rig(50, {.strategy = "exhaustive"}, {0});
  rig.behaviour = [](Slot, std::int64_t x, worker::Job::Kind kind) {
    return x == 8 && kind == worker::Job::Kind::race ? crash() : taking(1);
  };
  rig.searches[0]->hold_heat({at(7), at(8)});
  rig.run();

  EXPECT_THAT(rig.failed(), ElementsAre(8));
  EXPECT_THAT(rig.tried(2), ElementsAre(7));
}

TEST(Search, StartsWithTheDefaultAndThenTheLastWinnersWithinItsBudget) {
  Rig rig(50, {.strategy = "exhaustive", .budget = 2, .default_configuration = at(5)}, {0});
  rig.searches[0]->start_with(std::vector{at(99), at(5), at(40), at(41)});
  rig.run();
  EXPECT_THAT(rig.tried(), ElementsAre(5, 40));
}

}  // namespace
}  // namespace portune::orchestrator
