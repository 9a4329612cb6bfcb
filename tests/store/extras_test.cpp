// Goals, probes, device-independent counts and split jobs, through every way in and out of a run.
#include "core/results/counter_columns.hpp"
#include "core/support/wire.hpp"
#include "core/workload/padding.hpp"
#include "store/csv.hpp"
#include "store/merge.hpp"
#include "store/run_file.hpp"
#include "store/t4.hpp"
#include "tests/store/import_fixture.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::store {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::TemporaryFolder;
using testing::timed;

CountRecord counted(std::int64_t x, double loads) {
  return {.configuration = {x, 1},
          .sizes = {{"width", 64}},
          .counters = {{"global_loads", "count", "oclgrind", loads}}};
}

std::vector<Record> after(std::vector<Record> first, const std::vector<Record>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Run blur_with(const std::vector<Record>& records) {
  return testing::run_of(after(testing::opening_records(), records));
}

/// The files in tests/store/version1_extras hold exactly these.
std::vector<Record> records_with_extras() {
  return after(testing::varied_records(),
               {GoalRecord{2, "energy", {"time_ms<=2", "power_w<=300"}}, GoalRecord{0, "time", {}},
                ProbeRecord{1, {{"fp32_gflop_s", "GFLOP/s", "probe", 6e4}}},
                ProbeRecord{0, {{"batch_width", "count", "probe", 8}}}, counted(2, 640),
                CountRecord{.session = 1,
                            .configuration = {1e-300, true, "-3", "1", "x"},
                            .counters = {{"barriers", "count", "oclgrind", 0}}},
                counted(1, 1e12)});
}

std::vector<std::string> extras_of(const Run& run) {
  return {wire::encode(run.goals()), wire::encode(run.probes()), wire::encode(run.counts()),
          wire::encode(run.splits())};
}

std::vector<double> column_of(const Run& run, std::string_view name) {
  const std::vector<CounterColumn> columns = all_counters(run, 0);
  std::vector<double> values;
  values.reserve(run.results(0).row.size());
  for (std::size_t i = 0; i < run.results(0).row.size(); ++i) {
    values.push_back(value_of(counters_at(columns, i), name).value_or(-1));
  }
  return values;
}

/// Of the first two rows.
std::pair<std::string, std::string> exports_of(const Run& run) {
  const std::vector<Row> rows = {0, 1};
  std::string csv;
  write_csv(run, rows, [&](std::string_view piece) { csv += piece; });
  std::string t4;
  write_t4(run, 0, 0, rows, [&](std::string_view piece) { t4 += piece; });
  return {csv, t4};
}

/// Likewise those in tests/store/version2.
std::vector<Record> records_with_splits() {
  const SplitRecord odd{.problem = 1,
                        .parts = {{.device = 1, .configuration = {1e-300, true, "-3", "1", "x"}}}};
  return after(records_with_extras(),
               {testing::split_job(7, 11), odd, SplitRecord(), testing::split_job(5, 19, 1)});
}

TEST(Extras, SurviveTheJournalAndTheSnapshot) {
  const TemporaryFolder folder;
  RunWriter writer(folder / "run.h5");
  for (const Record& record : records_with_splits()) {
    writer.add(record);
  }
  writer.commit();
  EXPECT_EQ(extras_of(read_run(folder / "run.h5")), extras_of(writer.run()));
  writer.close();
  EXPECT_EQ(extras_of(read_run(folder / "run.h5")), extras_of(writer.run()));
}

TEST(Extras, AreReadFromStoredFiles) {
  for (const auto& [name, records] :
       {std::pair("version1_extras/finished.h5", records_with_extras()),
        {"version1_extras/killed.h5", records_with_extras()},
        {"version2/finished.h5", records_with_splits()},
        {"version2/killed.h5", records_with_splits()}}) {
    const auto expected = testing::run_of(records);
    const auto run = read_run(testing::source_path("tests/store") / name);
    EXPECT_EQ(extras_of(run), extras_of(expected)) << name;
    EXPECT_EQ(testing::contents_of(run), testing::contents_of(expected)) << name;
  }
}

TEST(Extras, ACountMustNameTheSizesOfItsProblem) {
  CountRecord count = counted(1, 1);
  count.sizes = {{"height", 64}};
  EXPECT_THROW(static_cast<void>(blur_with({count})), InputError);
}

TEST(Extras, AreMergedOnceAndRenumbered) {
  const auto foreign = testing::import_text("Z,time_ms\n1,2\n").run;
  const auto ours = blur_with({timed(1, 4), GoalRecord{0, "energy", {}}, counted(1, 640),
                               ProbeRecord{0, {{"batch_width", "count", "probe", 8}}}});
  const Merged once = merge(std::vector{&foreign, &ours});
  EXPECT_EQ(once.run.goals().at(0).session, 1U);
  EXPECT_EQ(once.run.probes().at(0).device, 1U);
  EXPECT_EQ(once.run.counts().at(0).session, 1U);
  const Merged twice = merge(std::vector{&once.run, &ours});
  EXPECT_THAT(twice.new_counts, ElementsAre(1, 0));
  EXPECT_EQ(extras_of(twice.run), extras_of(once.run));
}

TEST(Extras, SplitJobsAreMergedOnceInTheOrderOfTheirStarts) {
  const auto foreign = testing::import_text("Z,time_ms\n1,2\n").run;
  const auto first = blur_with({testing::split_job(7, 11), testing::split_job(9, 12)});
  const auto second = blur_with({testing::split_job(8, 13), testing::split_job(9, 12)});
  const Merged merged = merge(std::vector{&foreign, &first, &second});
  EXPECT_THAT(merged.new_splits, ElementsAre(0, 2, 1));
  ASSERT_EQ(merged.run.splits().size(), 3U);
  const SplitRecord& middle = merged.run.splits()[1];
  EXPECT_EQ(middle.measured_ms, 13);
  EXPECT_EQ(middle.problem, 1U);
  EXPECT_EQ(middle.parts.at(0).device, 1U);
}

TEST(Extras, CountsOfACopyJoinASessionThatWentOn) {
  const auto original = blur_with({timed(1, 4), timed(2, 3)});
  const auto copy = blur_with({timed(1, 4), counted(1, 640)});
  EXPECT_THAT(column_of(merge(std::vector{&original, &copy}).run, "global_loads"),
              ElementsAre(640, -1));
}

TEST(AllCounters, ShareCountsAmongClassesButNotWhatWasMeasured) {
  ResultRecord metered = timed(1, 4);
  metered.measurement.counters.push_back({"energy_j", "J", "nvml", 2});
  ResultRecord elsewhere = timed(1, 9);
  elsewhere.device = 1;
  const auto run =
      blur_with({DeviceRecord{.device_class = {.model = "Model B"}}, metered, timed(2, 3),
                 elsewhere, timed(1, 4, 1), counted(1, 100), counted(1, 640)});
  EXPECT_THAT(column_of(run, "global_loads"), ElementsAre(640, -1, 640, 640));
  EXPECT_THAT(column_of(run, "energy_j"), ElementsAre(2, -1, -1, 2));
}

TEST(Export, ShowsCountsWhichComeBackThroughImport) {
  const auto run = blur_with({timed(1, 4), timed(2, 3), counted(2, 640)});
  const auto [csv, t4] = exports_of(run);
  EXPECT_THAT(csv, HasSubstr(",registers,global_loads\n"));
  for (const std::string& text : {csv, t4}) {
    EXPECT_THAT(column_of(testing::import_text(text).run, "global_loads"), ElementsAre(-1, 640));
  }
}

TEST(Export, SaysHowToApplyPadding) {
  std::vector<Record> records = after(testing::opening_records(), {timed(1, 4), timed(2, 3)});
  std::get<ProblemRecord>(records.front()).parameters.back() = padding_parameter;
  std::get<ResultRecord>(records[3]).configuration.back() = 0;
  std::get<ResultRecord>(records[4]).configuration.back() = 12345;
  const auto run = testing::run_of(records);
  const auto [csv, t4] = exports_of(run);
  EXPECT_THAT(csv, ::testing::ContainsRegex(",how_to_apply\n[^\n]*,32,\n.*,32,.*12345"));
  EXPECT_THAT(t4, ::testing::ContainsRegex("\"how_to_apply\":\"[^\"]*12345"));
  EXPECT_THAT(testing::import_text(csv).notes, ElementsAre());
}

TEST(ForeignEnergy, IsAlsoGivenInJoulesAndWatts) {
  const auto counters = [](const std::string& names, const std::string& values) {
    return testing::counters_of(
        testing::import_text("X,time_ms," + names + "\n1,500," + values + "\n").run, 0);
  };
  EXPECT_THAT(counters("nvml_power", "80"),
              ElementsAre("nvml_power=80.0", "energy_j=40.0 J", "power_w=80.0 W"));
  EXPECT_THAT(counters("Energy (mJ)", "2000"),
              ElementsAre("Energy (mJ)=2000.0", "energy_j=2.0 J", "power_w=4.0 W"));
  EXPECT_THAT(counters("power_usage,energy_j", "9000,3"),
              ElementsAre("power_usage=9000.0", "energy_j=3.0", "power_w=9.0 W"));
  EXPECT_THAT(counters("energy (kWh),power", "1,0"), ElementsAre("energy (kWh)=1.0", "power=0.0"));
}

}  // namespace
}  // namespace portune::store
