#include "store/merge.hpp"

#include "analysis/standings.hpp"
#include "tests/store/import_fixture.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::store {
namespace {

using testing::contents_of;
using ::testing::ElementsAre;
using testing::failed;
using testing::import_text;
using testing::rows_of;
using testing::timed;

/// A session of blur that started at that time.
Run blur(double started, const std::vector<Record>& records) {
  std::vector<Record> all = testing::opening_records();
  std::get<SessionRecord>(all.back()).started = started;
  all.insert(all.end(), records.begin(), records.end());
  return testing::run_of(all);
}

template <class... Runs>
Merged merged(const Runs&... runs) {
  return merge(std::vector{&runs...});
}

std::string winner_of(const Run& run) {
  return rows_of(run).at(analysis::standings(run).at(0).winner.value().row);
}

TEST(Merge, AddsNothingTheSecondTime) {
  const auto ours = testing::run_of(testing::varied_records());
  const auto foreign = import_text("X,time_ms,a,b\n1,2,,3\n1,2,4,5\n").run;
  const Merged once = merged(ours, foreign);
  const Merged twice = merged(once.run, foreign, ours, once.run);
  EXPECT_THAT(once.new_results, ElementsAre(ours.result_count(), 2));
  EXPECT_THAT(twice.new_results, ElementsAre(ours.result_count() + 2, 0, 0, 0));
  EXPECT_EQ(contents_of(twice.run), contents_of(once.run));
  EXPECT_EQ(once.run.attempts().size(), ours.attempts().size());
}

TEST(Merge, TakesTheRestOfASessionThatWentOn) {
  const auto early = blur(1, {timed(1, 4)});
  const auto late = blur(1, {timed(1, 4), timed(2, 3)});
  EXPECT_THAT(merged(early, late).new_results, ElementsAre(1, 1));
  EXPECT_EQ(contents_of(merged(early, late).run), contents_of(late));
  EXPECT_EQ(contents_of(merged(late, early).run), contents_of(late));
}

TEST(Merge, KeepsFinalRoundsApartAndInTheOrderOfTime) {
  const auto older = blur(1, {timed(1, 4, 1), timed(2, 1, 1)});
  const auto newer = blur(2, {timed(2, 3, 1), timed(3, 2, 1)});
  const auto run = merged(newer, older).run;
  EXPECT_THAT(run.results(0).final_round, ElementsAre(1, 1, 2, 2));
  EXPECT_EQ(winner_of(run), "X=3 Y=1: 2.0");
  EXPECT_EQ(analysis::standings(run).at(0).finalists.size(), 2U);
}

TEST(Merge, LetsNoRoundHideAFasterResultThatItNeverKnewOf) {
  const auto run =
      merged(blur(1, {timed(2, 1), timed(2, 1, 1)}), blur(2, {timed(3, 5), timed(3, 5, 1)})).run;
  EXPECT_EQ(winner_of(run), "X=2 Y=1: 1.0");
  EXPECT_FALSE(analysis::standings(run).at(0).confirmed);
}

TEST(Merge, BarsAConfigurationThatWasWrongInAnyRun) {
  const auto wrong = blur(1, {failed(2, Status::wrong_result)});
  const auto lucky = blur(2, {timed(2, 1, 1), timed(3, 5, 1)});
  EXPECT_EQ(winner_of(merged(lucky, wrong).run), "X=3 Y=1: 5.0");
}

TEST(Merge, RenumbersDevicesAndExcludedRows) {
  const auto run =
      merged(import_text("Z,time_ms\n1,2\n").run,
             blur(1, {timed(2, 1), timed(3, 5),
                      SessionRecord{.started = 2, .devices = {0}, .excluded_rows = {0}}}))
          .run;
  EXPECT_THAT(run.sessions().back().excluded_rows, ElementsAre(1));
  EXPECT_THAT(run.sessions().back().devices, ElementsAre(1));
  EXPECT_EQ(run.devices().at(run.device(1)).host, "node1");
}

TEST(Merge, JoinsForeignProblemsButHidesNone) {
  const auto run = merged(import_text("device,X,Y,time_ms\nA,1,2,3\n").run,
                          import_text("device,Y,X,time_ms\nB,2,1,4\n").run,
                          import_text("Z,time_ms\n1,5\n").run, blur(1, {timed(1, 6)}))
                       .run;
  EXPECT_THAT(rows_of(run),
              ElementsAre("X=1 Y=2: 3.0", "X=1 Y=2: 4.0", "Z=1: 5.0", "X=1 Y=1: 6.0"));
  std::vector<std::string> shown;
  for (const analysis::Standing& standing : analysis::standings(run)) {
    shown.push_back(run.problems()[standing.problem].name + " " + standing.verified_against);
  }
  EXPECT_THAT(shown, ElementsAre("blur#2 ", "blur#2 ", "blur#3 ", "blur the reference"));
}

}  // namespace
}  // namespace portune::store
