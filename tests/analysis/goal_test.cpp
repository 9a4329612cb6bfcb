#include "analysis/goal.hpp"

#include <gmock/gmock.h>

#include "analysis/front.hpp"
#include "analysis/report/report.hpp"
#include "core/error.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::analysis {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;
using ::testing::ThrowsMessage;
using testing::timed;

Goal goal(const std::string& objective, const std::vector<std::string>& limits = {}) {
  return {objective, limits};
}

ResultRecord metered(std::int64_t x, double time_ms, double energy_j, std::uint32_t round = 0) {
  ResultRecord record = timed(x, time_ms, round);
  record.measurement.counters = {{"energy_j", "J", "test", energy_j}};
  return record;
}

/// Adds a session with this goal and these results. The first configuration is the default.
void add_session(Run& run, const Goal& sought, std::vector<ResultRecord> results) {
  const auto session = static_cast<SessionId>(run.sessions().size());
  run.add(SessionRecord(run.sessions().front()));
  if (!sought.is_plain()) {
    run.add(GoalRecord{session, sought.objective(), sought.limit_texts()});
  }
  for (ResultRecord& result : results) {
    result.session = session;
    run.add(result);
  }
}

Run run_for(const Goal& sought, std::vector<ResultRecord> results) {
  Run run = testing::run_of(testing::opening_records());
  add_session(run, sought, std::move(results));
  return run;
}

auto in_row(Row row) { return Field(&Timing::row, row); }

TEST(Goal, IsTheSameHoweverItIsSpelt) {
  EXPECT_EQ(goal("energy", {" time_ms <= 2.0", "registers<64", "time_ms<=2"}),
            goal("energy_j", {"registers<64", "time_ms<=2e0"}));
  EXPECT_EQ(goal("energy", {"time_ms<=2.50", "occupancy>.5"}).text(),
            "least energy_j with occupancy>0.5 and time_ms<=2.5");
  EXPECT_TRUE(goal("time").is_plain());
  EXPECT_FALSE(goal("time", {"registers<=64"}).needs_meter());
  EXPECT_TRUE(goal("time", {"power_w<=300"}).needs_meter());
}

TEST(Goal, SaysWhatIsWrongWithALimit) {
  for (const auto& [text, cause] : {std::pair("energy_j", "in quotes for the shell"),
                                    {"energy_j=2", "one of <="},
                                    {"<=2", "write a metric"},
                                    {"energy_j<=", "'' is not a plain number"},
                                    {"energy_j<=5mJ", "'5mJ' is not a plain number"},
                                    {"energy_j<=nan", "not a plain number"},
                                    {"1<=time_ms<=2", "a --limit of its own"}}) {
    EXPECT_THAT([limit = text] { return goal("time", {limit}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(text), HasSubstr(cause))));
  }
  EXPECT_THAT([] { return goal("energy_j<=2"); },
              ThrowsMessage<InputError>(HasSubstr("a bound goes in --limit")));
}

TEST(Goal, SuggestsTheMetricThatWasMeant) {
  const std::vector<std::string> known = {"time_ms", "energy_j", "registers"};
  for (const auto& [sought, meant] : {std::pair(goal("enrgy"), "energy_j"),
                                      {goal("energy", {"time<=2"}), "time_ms"},
                                      {goal("time", {"regsiters<=2"}), "registers"}}) {
    const auto check = [&, &wrong = sought] { wrong.require_metrics(known, "run.h5"); };
    EXPECT_THAT(check, ThrowsMessage<InputError>(HasSubstr("did you mean '" + std::string(meant))));
  }
}

TEST(Goal, HoldsALimitToItsExactBound) {
  const auto allows = [](const std::string& limit, double time_ms) {
    return goal("time", {limit}).allows({{"time_ms", time_ms}});
  };
  EXPECT_TRUE(allows("time_ms<=2", 2));
  EXPECT_FALSE(allows("time_ms<=2", 2.000001));
  EXPECT_FALSE(allows("time_ms<2", 2));
  EXPECT_TRUE(allows("time_ms>=2", 2));
  EXPECT_FALSE(allows("time_ms>2", 1));
  EXPECT_FALSE(allows("time_ms<=0", 1));
  EXPECT_FALSE(allows("energy_j<=2", 1));
}

TEST(GoalStandings, FollowTheLatestSessionOrTheGoalGiven) {
  const analysis::Goal stored = goal("energy", {"time_ms<=3"});
  const auto run = run_for(stored, {metered(1, 2, 8), metered(2, 3, 4), metered(3, 4, 1),
                                    timed(4, 1), metered(5, 2.5, 9)});
  const Standing standing = standings(run).at(0);
  EXPECT_EQ(standing.goal, stored);
  EXPECT_THAT(standing.winner, Optional(in_row(1)));
  EXPECT_EQ(standing.gain.value().factor, 2);
  EXPECT_THAT(pareto_front(standing.metered), ElementsAre(in_row(0), in_row(1), in_row(2)));
  EXPECT_THAT(standings(run, Goal()).at(0).winner, Optional(in_row(3)));
  // The fastest has no reading, so it is not known to meet the limit.
  EXPECT_THAT(standings(run, goal("time", {"energy_j<=8"})).at(0).winner, Optional(in_row(0)));
}

TEST(GoalStandings, AFinalistThatBreaksALimitInItsRaceIsOut) {
  const Standing standing = standings(run_for(goal("time", {"energy_j<=5"}),
                                              {metered(1, 2, 4), metered(2, 1, 5),
                                               metered(2, 1, 5.1, 1), metered(1, 2, 4, 1)}))
                                .at(0);
  EXPECT_THAT(standing.winner, Optional(in_row(3)));
  EXPECT_TRUE(standing.confirmed);
}

TEST(GoalStandings, AWinnerThatWasNotReadAgainIsNotConfirmed) {
  const Standing standing =
      standings(run_for(goal("energy"), {metered(1, 2, 4), timed(1, 2, 1)})).at(0);
  EXPECT_THAT(standing.winner, Optional(in_row(1)));
  EXPECT_FALSE(standing.confirmed);
}

TEST(GoalStandings, ARaceHoldsUnderOtherLimitsButNotAgainstThoseItLeftOut) {
  // The race's winner was later timed alone, and badly. The fastest broke the race's limit.
  const auto run = run_for(goal("time", {"time_ms>=2"}),
                           {timed(3, 1), timed(1, 2, 1), timed(2, 3, 1), timed(1, 4)});
  EXPECT_THAT(standings(run, goal("time", {"time_ms>=1.5"})).at(0).winner, Optional(in_row(1)));
  EXPECT_THAT(standings(run, Goal()).at(0).winner, Optional(in_row(0)));
}

TEST(GoalStandings, NameTheNearestMiss) {
  const auto run = run_for(goal("time", {"energy_j<=2"}), {metered(1, 1, 4), metered(2, 9, 3)});
  const Standing standing = standings(run).at(0);
  EXPECT_FALSE(standing.winner);
  EXPECT_THAT(standing.nearest_miss, Optional(in_row(1)));
  EXPECT_THAT(report::html_report({&run, 1}),
              AllOf(HasSubstr("Nothing meets the limits"), HasSubstr("energy_j&lt;=2 by 50.0%")));
}

TEST(GoalStandings, ARoundForAnotherGoalCrownsNobodyButItsReadingsLast) {
  auto run = run_for(goal("energy"), {metered(1, 1, 9), metered(2, 2, 3), metered(2, 2, 3, 1)});
  add_session(run, Goal(), {});
  EXPECT_THAT(standings(run).at(0).winner, Optional(in_row(0)));
  EXPECT_FALSE(standings(run).at(0).confirmed);

  add_session(run, Goal(), {timed(1, 1, 2), timed(2, 2, 2)});
  EXPECT_EQ(standings(run).at(0).winner.value().figures.at("energy_j"), 9);
  EXPECT_THAT(standings(run, goal("energy")).at(0).winner, Optional(in_row(2)));
}

TEST(Front, KeepsWhatNothingMatchesInBoth) {
  Front front;
  EXPECT_TRUE(front.add({2, 2}));
  EXPECT_TRUE(front.add({3, 1}));
  EXPECT_FALSE(front.add({2, 2}));
  EXPECT_FALSE(front.add({2.5, 2}));
  EXPECT_TRUE(front.add({1, 0.5}));
  EXPECT_FALSE(front.would_take({4, 0.7}));
}

TEST(Front, IsInTheReportOnlyWhereEnergyWasRead) {
  const auto with = run_for(goal("energy"), {metered(1, 1, 9), metered(2, 2, 3), metered(3, 2, 4)});
  const auto without = run_for(Goal(), {timed(1, 1), timed(2, 2)});
  EXPECT_THAT(report::html_report({&with, 1}),
              AllOf(HasSubstr("2 of 3 readings on the front"), HasSubstr("2.000 ms, 4.000 J")));
  EXPECT_THAT(report::html_report({&without, 1}), Not(HasSubstr("Time and energy")));
}

}  // namespace
}  // namespace portune::analysis
