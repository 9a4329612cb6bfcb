#include "analysis/report/report.hpp"

#include <gmock/gmock.h>

#include "analysis/history.hpp"
#include "analysis/report/convergence.hpp"
#include "analysis/report/effects.hpp"
#include "analysis/report/nights.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/report/timeline.hpp"
#include "core/counters/attributes.hpp"
#include "tests/support/sample_night.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::analysis::report {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using testing::failed;
using ::testing::Field;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pointwise;
using testing::SampleEntry;
using ::testing::SizeIs;
using testing::timed;

Run run_with(const std::vector<Record>& results) {
  std::vector<Record> records = testing::opening_records();
  records.insert(records.end(), results.begin(), results.end());
  return testing::run_of(records);
}

Run night(int day, const std::vector<SampleEntry>& entries = {{}}) {
  return testing::sample_night(day, entries);
}

/// What a reader sees, with a space for each run of tags.
std::string text_of(Markup (*section)(const Survey&), const std::vector<Run>& nights) {
  const Markup content = section(Survey(nights));
  std::string text;
  bool in_tag = false;
  for (const char letter : content.source()) {
    in_tag = in_tag || letter == '<';
    if (const char shown = in_tag ? ' ' : letter; shown != ' ' || !text.ends_with(' ')) {
      text += shown;
    }
    in_tag = in_tag && letter != '>';
  }
  return text;
}

TEST(Convergence, CountsFailuresAndLeavesOutFinalsAndWhatProvedWrong) {
  const Convergence found = convergence(
      run_with({timed(1, 8), failed(2, Status::timeout), timed(3, 1), timed(4, 4.1), timed(5, 6),
                timed(6, 4), timed(7, 5), timed(6, 3, 1), failed(3, Status::wrong_result, "", 1)}),
      0, 0);

  EXPECT_EQ(found.tried, 7U);
  EXPECT_THAT(found.improvements, ElementsAre(FieldsAre(1, 8), FieldsAre(4, 4.1), FieldsAre(6, 4)));
  EXPECT_EQ(found.tried_until_within(0.05), 4U);
  EXPECT_EQ(found.tried_until_within(0), 6U);
}

TEST(Effects, GiveTheQuartilesOfValidTimesInOrderOfValue) {
  const auto run =
      run_with({timed(10, 1), timed(9, 5), timed(2, 3), timed(4, 2), failed(5, Status::timeout)});
  const std::vector<Row> rows = {0, 1, 2, 3, 4};

  EXPECT_THAT(effects(run, rows, 1), ElementsAre(FieldsAre(Value(1), 4, 1, 1.75, 2.5, 3.5)));
  EXPECT_THAT(effects(run, rows, 0),
              ElementsAre(Field(&Effect::value, Value(2)), Field(&Effect::value, Value(4)),
                          Field(&Effect::value, Value(9)), Field(&Effect::value, Value(10))));
}

ResultRecord job(SessionId session, double elapsed_s, double length_s) {
  ResultRecord record = timed(1, 1);
  record.session = session;
  record.elapsed_s = elapsed_s;
  record.measurement.benchmark_ms = 1e3 * length_s;
  return record;
}

TEST(Timeline, PutsResultsThatArriveTogetherOneAfterTheOther) {
  const Timeline found = timeline(run_with({job(0, 1, 0.5), job(0, 4, 1), job(0, 4, 0.75)}), 4);

  ASSERT_THAT(found.devices, SizeIs(1));
  EXPECT_THAT(found.devices[0].busy, Pointwise(DoubleNear(1e-9), {0.5, 0.0, 0.75, 1.0}));
}

TEST(Timeline, CutsOutPausesAndKeepsOverlaps) {
  const auto session = [](double started) {
    return SessionRecord{.started = started, .devices = {0}};
  };
  const Timeline found = timeline(
      run_with({job(0, 1, 1), session(1.8e9), job(1, 2, 0), session(1.8e9 + 1), job(2, 2, 1)}), 4);

  EXPECT_EQ(found.length_s, 4);
  EXPECT_THAT(found.devices[0].busy, Pointwise(DoubleNear(1e-9), {1.0, 0.0, 0.0, 1.0}));
}

TEST(Summary, NamesADefaultThatNoLongerWorks) {
  const std::vector nights = {run_with({timed(1, 8), timed(2, 4)}),
                              run_with({failed(1, Status::timeout), timed(2, 4)})};

  EXPECT_THAT(text_of(summary_section, nights),
              AllOf(HasSubstr("No longer works"), HasSubstr("now fails with timeout")));
}

TEST(Nights, AreSortedAndBeginWhereAMeasurementIsRepeated) {
  const auto nights = group_by_night({night(3, {{.driver = "2.0"}}),
                                      {},
                                      night(1),
                                      night(2, {{.model = "Model B"}, {.problem = "sort"}}),
                                      night(1)});

  ASSERT_THAT(nights, ElementsAre(SizeIs(3), SizeIs(2)));
  EXPECT_EQ(date_of(nights[0][0]), date_of(night(1)));
  EXPECT_EQ(nights[1][0].classes()[0].driver, "2.0");
}

TEST(Tracks, FollowHardwareAcrossDriversGapsAndFailures) {
  const std::vector<Track> found =
      tracks(std::vector{night(1, {{}, {.model = "Model B"}}), night(2, {{.model = "Model B"}}),
                         night(3, {{.time_ms = 0}}), night(4, {{.time_ms = 12, .driver = "2.0"}})});

  ASSERT_THAT(found, SizeIs(2));
  ASSERT_THAT(found[0].sightings, SizeIs(2));
  EXPECT_EQ(found[0].sightings[1].night, 3U);
  EXPECT_EQ(found[0].sightings[1].verdict, Verdict::slower);
  EXPECT_THAT(found[0].sightings[1].changes, ElementsAre("driver 1.0, now 2.0"));
  EXPECT_EQ(found[1].last_tried, 1U);
}

TEST(Summary, PutsRegressionsFirstThenFailuresThenAbsences) {
  const std::string text =
      text_of(summary_section,
              {night(1, {{}, {.model = "Model B"}, {.problem = "sort"}, {.problem = "scan"}}),
               night(2, {{.time_ms = 12}, {.problem = "sort", .time_ms = 0}})});

  EXPECT_THAT(
      text, ::testing::ContainsRegex("^ ▲ Regression: blur on Model A went from .* \\(\\+20.0%\\).*"
                                     "No valid result: sort on Model A.*"
                                     "Missing: Model B was last measured on 2026-03-01.*"
                                     "Missing: scan on Model A was last measured"));
}

TEST(Summary, CallsNoRegressionThatWasNotRechecked) {
  EXPECT_THAT(text_of(summary_section, {night(1), night(2, {{.time_ms = 12, .rechecked = false}})}),
              AllOf(HasSubstr("Slower, not rechecked"), Not(HasSubstr("Regression"))));
}

TEST(Summary, RemembersARegressionUntilItIsMadeGood) {
  std::vector nights = {night(1), night(2, {{.time_ms = 12}}), night(3, {{.time_ms = 12}})};
  EXPECT_THAT(text_of(summary_section, nights), HasSubstr("Still slower: On 2026-03-02"));

  nights.push_back(night(4));
  EXPECT_THAT(text_of(summary_section, nights), Not(HasSubstr("Still slower")));
  EXPECT_THAT(text_of(trends_section, nights), AllOf(HasSubstr("+20.0%"), HasSubstr("recovered")));
}

TEST(Summary, SaysWhatOneNightKnowsOfRegressionsAndWhatItNeeds) {
  EXPECT_THAT(
      text_of(summary_section, {night(2, {{}, {.problem = "sort", .rechecked = false}})}),
      AllOf(HasSubstr("Looked slower: blur on Model A was more than 5% behind a baseline"),
            HasSubstr("portune report BASELINE.h5 TONIGHT.h5"), HasSubstr("Not compared"),
            Not(HasSubstr("sort on")), Not(HasSubstr("Regression")), Not(HasSubstr("Unfinished"))));
}

TEST(Summary, GivesNoAllClearForWhatAnAbsentBaselineFoundSlow) {
  EXPECT_THAT(text_of(summary_section, {night(1), night(2)}),
              AllOf(HasSubstr("Looked slower"), Not(HasSubstr("No slower"))));
  EXPECT_THAT(text_of(summary_section, {night(1), night(2, {{.rechecked = false}})}),
              AllOf(HasSubstr("No slower: 1 winner"), Not(HasSubstr("Looked slower"))));
}

TEST(Summary, FindsADriftThatNoSingleNightShows) {
  std::vector<portune::Run> nights;
  for (int day = 1; day <= 5; ++day) {
    nights.push_back(night(day, {{.time_ms = 9.7 + 0.3 * day, .rechecked = false},
                                 {.problem = "sort", .rechecked = false}}));
  }

  EXPECT_THAT(text_of(summary_section, nights),
              AllOf(HasSubstr("Slow drift: Since 2026-03-01, blur on Model A went from 10.01"),
                    HasSubstr("(+12.0%)"), HasSubstr("No slower: 1 winner")));
  EXPECT_THAT(text_of(trends_section, nights),
              AllOf(HasSubstr("blur ▲ slow drift"), HasSubstr("+12.0% since 2026-03-01")));
}

TEST(Tracks, CallNoRegressionRecoveredForAChangeOfSize) {
  const Slowdown comparable;
  Track track{.sightings = {{.winner = {.time_ms = 10}},
                            {.winner = {.time_ms = 12}, .slowdown = comparable},
                            {.winner = {.time_ms = 1}}}};
  EXPECT_EQ(track.sequel(1), Sequel::unknown);

  track.sightings.back().slowdown = comparable;
  EXPECT_EQ(track.sequel(1), Sequel::recovered);
}

TEST(Summary, FoldsFindingsPastTheFifthAndLosesNone) {
  std::vector<SampleEntry> entries;
  for (const char* problem : {"a", "b", "c", "d", "e", "f", "g"}) {
    entries.push_back({.problem = problem, .time_ms = 0});
  }

  EXPECT_THAT(text_of(summary_section, {night(1, entries)}),
              HasSubstr("2 more f on Model A. Failures g on Model A."));
}

TEST(Summary, MarksARunThatEndedBeforeItsFinalRound) {
  EXPECT_THAT(text_of(summary_section, {run_with({failed(1, Status::timeout), timed(2, 4)})}),
              AllOf(HasSubstr("Unfinished"), HasSubstr("The default fails: blur on Model A")));
  EXPECT_THAT(text_of(summary_section, {run_with({timed(1, 4), timed(1, 4, 1)})}),
              AllOf(Not(HasSubstr("Unfinished")), Not(HasSubstr("Not compared"))));
}

TEST(Winners, ShowTimeGainAndThroughput) {
  EXPECT_THAT(text_of(winners_section, {night(1)}),
              AllOf(HasSubstr("10.01\u00A0ms"), HasSubstr("2.00×"), HasSubstr("99.9\u00A0M"),
                    HasSubstr("799\u00A0MB/s"), HasSubstr("X=2 Y=1")));
}

TEST(PortabilityMatrix, HasARowForEachWinnerWithItsScore) {
  const auto on_second = [](ResultRecord record) {
    record.device = 1;
    return record;
  };
  const auto run =
      run_with({DeviceRecord{.device_class = {.model = "Model B"}}, timed(1, 1), timed(2, 4),
                on_second(failed(1, Status::invalid)), on_second(timed(2, 3))});

  EXPECT_THAT(text_of(portability_section, {run}),
              HasSubstr("Model A 100% ✕ fails 0% Model B 25% 100% 40% "));
}

TEST(PortabilityMatrix, GivesWayToTheClassesSpeedsWhereThereWasNoChoice) {
  ResultRecord elsewhere = timed(1, 4);
  elsewhere.device = 1;
  const std::vector nights = {
      run_with({DeviceRecord{.device_class = {.model = "Model B"}}, timed(1, 1), elsewhere})};

  EXPECT_THAT(text_of(portability_section, nights),
              AllOf(HasSubstr("blur 100% 25%"), Not(HasSubstr("Score"))));
  EXPECT_THAT(text_of(summary_section, nights), Not(HasSubstr("portability score")));
}

TEST(Summary, TakesAMissedLimitForNeitherAFailureNorAPortabilityScore) {
  ResultRecord elsewhere = timed(1, 4);
  elsewhere.device = 1;
  const std::vector nights = {
      run_with({DeviceRecord{.device_class = {.model = "Model B"}},
                GoalRecord{0, "time_ms", {"time_ms<=3"}}, timed(1, 1), timed(2, 2), elsewhere})};

  EXPECT_THAT(text_of(summary_section, nights),
              AllOf(HasSubstr("meet the limits: blur on Model B"), Not(HasSubstr("No valid")),
                    Not(HasSubstr("portability"))));
  EXPECT_EQ(text_of(portability_section, nights), "");
}

TEST(Failures, AreGroupedByReasonWithTheSettingThatCausesThem) {
  const auto run =
      run_with({timed(1, 1), failed(2, Status::invalid, "needs 64 kB"),
                failed(3, Status::invalid, "needs 96 kB"), failed(4, Status::timeout, "too slow")});

  EXPECT_THAT(text_of(failures_section, {run}),
              HasSubstr("invalid 2 Model A needs 64 kB timeout 1 Model A too slow "
                        "exactly those with X=4"));
}

ResultRecord metered(std::int64_t x, double time_ms, double energy_j) {
  ResultRecord result = timed(x, time_ms);
  result.measurement.counters.push_back({metric::energy, "J", "nvml", energy_j});
  return result;
}

TEST(Report, FollowsTheGoalsObjectiveThroughASearchAndThroughNights) {
  const auto thrifty_night = [](double day, double least_j) {
    std::vector<Record> records = testing::opening_records();
    std::get<SessionRecord>(records.back()).started = 86'400 * day;
    records.insert(records.end(),
                   {GoalRecord{0, "energy", {"time_ms<=5"}}, metered(1, 1, 8), timed(2, 0.5),
                    metered(3, 9, 1), metered(4, 3, least_j), metered(5, 2, 7)});
    return testing::run_of(records);
  };
  const std::vector nights{thrifty_night(1, 4), thrifty_night(2, 5)};

  EXPECT_THAT(convergence(nights[0], 0, 0, latest_goal(nights[0], 0)).improvements,
              ElementsAre(FieldsAre(1, 8), FieldsAre(4, 4)));
  EXPECT_THAT(text_of(convergence_section, nights), HasSubstr("5.000 J after 4"));
  EXPECT_THAT(text_of(trends_section, nights),
              AllOf(HasSubstr("5.000 J on 1970-01-03"), HasSubstr("energy of a run (J)")));
}

TEST(Roofline, PlacesWinnersByTheirWorkOrTheirCountsAndSaysWhatIsMissing) {
  std::vector<Record> records = testing::opening_records();
  records.insert(records.end(),
                 {timed(1, 2), CountRecord{0,
                                           {1, 1},
                                           {{"width", 640}},
                                           {{"fp32_operations", "count", "oclgrind", 8e6},
                                            {"compulsory_bytes", "B", "oclgrind", 4e6}}}});
  const auto text = [&] { return text_of(roofline_section, {testing::run_of(records)}); };
  EXPECT_THAT(text(), AllOf(HasSubstr("There is no roof for Model A"),
                            HasSubstr("blur 2.00 4.00 no roof")));

  records.emplace_back(ProbeRecord{0,
                                   {{std::string(attribute::global_bandwidth), "", "", 10},
                                    {std::string(attribute::fp32_rate), "", "", 50},
                                    {std::string(attribute::fp32_interleaved_rate), "", "", 100}}});
  EXPECT_THAT(text(), HasSubstr("blur 2.00 4.00 20% of the bandwidth"));

  std::get<ProblemRecord>(records.front()).work = Work{.bytes = 1e6, .operations = 1e8};
  EXPECT_THAT(text(),
              AllOf(HasSubstr("blur 100 50.0 50% of the peak"), Not(HasSubstr("Oclgrind"))));
}

TEST(SplitJobs, AreReportedWithoutAnySession) {
  std::vector<Record> records = testing::opening_records();
  records.back() = testing::split_job(1, 12.5);
  records.insert(records.end(),
                 {testing::split_job(2, 10), testing::split_job(3, 20, 1), SplitRecord()});
  const std::vector nights{testing::run_of(records)};

  EXPECT_THAT(text_of(splits_section, nights),
              AllOf(HasSubstr("Jobs 3, off by a median of 25% and at most 100%"),
                    HasSubstr("Parts 5, "), HasSubstr("+25.0% 2 100% on 2 × Model A")));
  EXPECT_THAT(text_of(scaling_section, nights),
              AllOf(HasSubstr("predicted to be fastest on 2 nodes"),
                    HasSubstr("measured on 1 node: 20.00")));
  EXPECT_THAT(html_report(nights), AllOf(HasSubstr("4 split jobs of blur"), HasSubstr("node1"),
                                         Not(HasSubstr("nan")), Not(HasSubstr("no results"))));
}

TEST(Report, LeavesOutSectionsWithoutData) {
  const std::string page = html_report(std::vector{run_with({timed(1, 1)})});

  EXPECT_THAT(page, HasSubstr(R"(id="winners")"));
  for (const char* id : {"portability", "trends", "convergence", "parameters", "failures",
                         "roofline", "splits", "scaling"}) {
    EXPECT_THAT(page, Not(HasSubstr(std::string("id=\"") + id)));
  }
  EXPECT_THAT(html_report(std::vector<portune::Run>(1)), HasSubstr("There are no results."));
}

TEST(Report, CopesWithAwkwardRecords) {
  const std::string page = html_report(std::vector{testing::run_of(testing::varied_records())});

  EXPECT_THAT(page, AllOf(HasSubstr("café ��"), Not(HasSubstr("\xFF")), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace portune::analysis::report
