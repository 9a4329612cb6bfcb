#include "analysis/standings.hpp"

#include <gmock/gmock.h>

#include "analysis/failures.hpp"
#include "analysis/history.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::analysis {
namespace {

using ::testing::ElementsAre;
using testing::failed;
using ::testing::Field;
using ::testing::Optional;
using testing::timed;

Run run_with(const std::vector<Record>& records) {
  Run run = testing::run_of(testing::opening_records());
  for (const Record& record : records) {
    run.add(record);
  }
  return run;
}

Standing standing_after(const std::vector<Record>& records) {
  return standings(run_with(records)).at(0);
}

auto is_row(Row row) { return Field(&Timing::row, row); }

TEST(Standings, WithoutAFinalRoundTheFastestWinsUnconfirmed) {
  const Standing standing = standing_after({timed(1, 4), timed(2, 2), failed(3, Status::timeout)});
  EXPECT_THAT(standing.winner, Optional(is_row(1)));
  EXPECT_FALSE(standing.confirmed);
  EXPECT_THAT(standing.counts, ElementsAre(2, 0, 0, 0, 0, 1));
  EXPECT_EQ(standing.gain.value().factor, 2);
  EXPECT_FALSE(standing.gain.value().interval);
  EXPECT_EQ(standing.verified_against, "the reference");
}

TEST(Standings, TheLatestSearchResultCounts) {
  EXPECT_THAT(standing_after({timed(2, 1), timed(3, 2), timed(2, 3)}).winner, Optional(is_row(1)));
  EXPECT_THAT(standing_after({failed(2, Status::timeout), timed(2, 1)}).winner,
              Optional(is_row(1)));
  EXPECT_FALSE(standing_after({timed(2, 1), failed(2, Status::runtime_failed)}).winner);
}

TEST(Standings, TheLatestFinalRoundDecides) {
  const Standing standing =
      standing_after({timed(4, 1), timed(2, 1.5, 1), timed(1, 400, 2), timed(3, 100, 2)});
  EXPECT_THAT(standing.winner, Optional(is_row(3)));
  EXPECT_TRUE(standing.confirmed);
  EXPECT_THAT(standing.finalists, ElementsAre(is_row(3), is_row(2)));
  EXPECT_EQ(standing.winner.value().interval_ms.value().low, 97);
  EXPECT_EQ(standing.winner.value().interval_ms.value().high, 103);
  EXPECT_EQ(standing.gain.value().factor, 4);
  EXPECT_DOUBLE_EQ(standing.gain.value().interval.value().low, 388.0 / 103);
  EXPECT_DOUBLE_EQ(standing.gain.value().interval.value().high, 412.0 / 97);
}

TEST(Standings, OnlyAFasterLaterSearchResultUnseatsTheFinalsWinner) {
  const Standing unseated = standing_after({timed(1, 4, 1), timed(2, 2, 1), timed(3, 1)});
  EXPECT_THAT(unseated.winner, Optional(is_row(2)));
  EXPECT_FALSE(unseated.confirmed);
  EXPECT_FALSE(unseated.gain.value().interval);

  const Standing held = standing_after({timed(2, 2, 1), timed(3, 3), timed(2, 5)});
  EXPECT_THAT(held.winner, Optional(is_row(0)));
  EXPECT_TRUE(held.confirmed);
}

TEST(Standings, AFinalistsLuckyRunAloneDoesNotOverturnItsRace) {
  const Standing standing = standing_after({timed(1, 4, 1), timed(2, 2, 1), timed(1, 1)});
  EXPECT_THAT(standing.winner, Optional(is_row(1)));
  EXPECT_TRUE(standing.confirmed);
}

TEST(Standings, AConfigurationThatWasEverWrongNeverWins) {
  const Record wrong = failed(2, Status::wrong_result);
  const Record wrong_in_final = failed(2, Status::wrong_result, "", 1);
  for (const std::vector<Record>& records :
       {std::vector<Record>{timed(3, 9), wrong, timed(2, 1)},
        {timed(3, 9), wrong, failed(2, Status::timeout), timed(2, 1, 1)},
        {timed(3, 9), timed(2, 1, 1), wrong},
        {timed(3, 9), timed(2, 1), wrong_in_final, timed(2, 1, 2)}}) {
    const Standing standing = standing_after(records);
    EXPECT_THAT(standing.winner, Optional(is_row(0)));
    EXPECT_FALSE(standing.confirmed);
    EXPECT_THAT(standing.counts, ElementsAre(1, 0, 0, 0, 1, 0));
  }
}

TEST(Standings, AFailedDefaultGivesNoGain) {
  const Standing standing = standing_after({failed(1, Status::invalid), timed(2, 1)});
  EXPECT_EQ(standing.default_status, Status::invalid);
  EXPECT_FALSE(standing.gain);
}

TEST(Standings, AResultNeedsATimeToWinButNoSamples) {
  const Standing standing =
      standing_after({ResultRecord{.configuration = {2, 1}},
                      ResultRecord{.configuration = {3, 1}, .measurement = {.time_ms = 5}}});
  EXPECT_THAT(standing.winner, Optional(is_row(1)));
  EXPECT_FALSE(standing.winner.value().interval_ms);
}

TEST(Standings, EachClassStandsAloneEvenWithNoResult) {
  ResultRecord wrong_elsewhere = failed(2, Status::wrong_result);
  wrong_elsewhere.device = 1;
  const std::vector<Standing> all = standings(run_with(
      {DeviceRecord{.device_class = {.model = "B"}}, DeviceRecord{.device_class = {.model = "C"}},
       SessionRecord{.devices = {2}}, timed(2, 1), wrong_elsewhere}));
  ASSERT_EQ(all.size(), 3U);
  EXPECT_TRUE(all[0].winner);
  EXPECT_FALSE(all[1].winner);
  EXPECT_THAT(all[2].counts, ::testing::Each(0));
}

TEST(Standings, FollowTheVersionOfTheLatestSession) {
  ResultRecord edited = timed(3, 9);
  edited.session = 1;
  auto run = run_with({timed(2, 1), ProblemRecord{.name = "blur", .parameters = {"X", "Y"}},
                       SessionRecord{.problem = 1}, edited});
  EXPECT_THAT(standings(run), ElementsAre(Field(&Standing::winner, Optional(is_row(1)))));
  EXPECT_THAT(current_rows(run), ElementsAre(1));

  run.add(SessionRecord{.problem = 0});
  EXPECT_THAT(standings(run), ElementsAre(Field(&Standing::winner, Optional(is_row(0)))));
}

TEST(CurrentRows, KeepTheOrderOfFirstAppearance) {
  const auto run = run_with({timed(3, 1), timed(2, 1), failed(4, Status::wrong_result), timed(1, 1),
                             timed(3, 1, 1), timed(2, 1, 1), timed(2, 1), timed(4, 1)});
  EXPECT_THAT(current_rows(run, 0, 0), ElementsAre(4, 6, 2, 3));
}

TEST(CommonFailure, GroupsReasonsThatDifferInNumbersAndNamesExactCauses) {
  ResultRecord unbuilt = failed(1, Status::compile_failed, "no such type");
  unbuilt.configuration[1] = 2;
  const auto run = run_with({unbuilt, failed(1, Status::wrong_result, "out[0] is -1.5e-07"),
                             failed(2, Status::wrong_result, "out[17] is 3")});
  EXPECT_EQ(common_failure(run, 0, 0),
            "All 3 configurations failed, 2 of them with wrong_result:\n"
            "  2 wrong_result: out[0] is -1.5e-07\n"
            "    exactly those with Y=1\n"
            "  1 compile_failed: no such type\n"
            "    exactly those with Y=2\n");
}

TEST(CommonFailure, BlamesNoValueThatEveryConfigurationHas) {
  EXPECT_EQ(
      common_failure(run_with({failed(1, Status::timeout), failed(2, Status::timeout)}), 0, 0),
      "All 2 configurations failed, each with timeout:\n  2 timeout: broken\n");
}

TEST(CommonFailure, StaysShort) {
  auto run = run_with({timed(0, 1)});
  EXPECT_EQ(common_failure(run, 0, 0), "");
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    run.add(failed(letter, Status::invalid, {letter}));
  }
  EXPECT_THAT(common_failure(run, 0, 0), ::testing::StartsWith("26 of 27 configurations failed"));
  EXPECT_THAT(common_failure(run, 0, 0), ::testing::EndsWith("  23 for other reasons\n"));
}

}  // namespace
}  // namespace portune::analysis
