// `--metric` and end-to-end time through the real program, with their examples.
#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/counters/attributes.hpp"
#include "devices/probe/cache.hpp"
#include "tests/devices/mock_card.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

nlohmann::json standings_in(const Finished& finished) {
  EXPECT_EQ(finished.status, 0) << finished.err;
  return nlohmann::json::parse(finished.out).at("standings");
}

class RecordedMetrics : public ::testing::Test {
 protected:
  TemporaryFolder m_folder;
  std::string m_table = m_folder.write("table.csv",
                                       "x,time_ms,status\n"
                                       "1,1,ok\n"
                                       "8,2,ok\n"
                                       "9,3,ok\n"
                                       "4,,timeout\n");
  std::string m_run = m_folder / "run.h5";
  Words m_rate{"--metric", "GB/s=x/time_ms"};
};

TEST_F(RecordedMetrics, MeanTheSameToEveryCommand) {
  const Words most = m_rate + Words{"--objective", "max:GB/s"};
  EXPECT_THAT(run_portune(Words{"best", m_table} + most).out,
              AllOf(HasSubstr("most GB/s"), HasSubstr("x=8\n"), HasSubstr("4 GB/s")));
  EXPECT_THAT(run_portune(Words{"best", m_table, "--limit", "GB/s>2"} + m_rate).out,
              HasSubstr("x=8\n"));
  EXPECT_THAT(run_portune(Words{"best", m_table, "--objective", "GB/s"} + m_rate).err,
              HasSubstr("--objective 'max:GB/s'"));
  EXPECT_THAT(run_portune(Words{"export", m_table} + m_rate).out,
              AllOf(HasSubstr(",GB/s\n"), HasSubstr(",8,2,ok,,,,,,4\n"), HasSubstr(",,,,,\n")));
  EXPECT_THAT(run_portune(Words{"export", m_table, "--format", "t4"} + m_rate).out,
              HasSubstr(R"({"name":"GB/s","value":4.0,)"));
  const Words header{"export", m_table, "--format", "header"};
  EXPECT_THAT(run_portune(header + most).out, HasSubstr("-Dx=8"));
  EXPECT_THAT(run_portune(Words{"explain", m_table, "--column", "GB/s"} + m_rate).out,
              HasSubstr("GB/s of 3 configurations, leaving out 1"));
  EXPECT_THAT(
      run_portune(Words{"replay", m_table, "--strategy", "exhaustive", "--budget", "1"} + most).out,
      HasSubstr(R"("score":0.25)"));
  const std::string page = m_folder / "report.html";
  EXPECT_EQ(run_portune({"report", m_table, "-o", page, "--metric", "R&D/s=x/time_ms"}).status, 0);
  EXPECT_THAT(read_file(page), HasSubstr("R&amp;D/s"));
}

TEST_F(RecordedMetrics, ImportKeepsThemForLaterCommandsAndForH5py) {
  const Finished refused = run_portune({"import", m_table, "-o", m_run, "--metric", "a=y"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_FALSE(std::filesystem::exists(m_run));

  ASSERT_EQ(run_portune({"import", m_table, "-o", m_run}).status, 0);
  ASSERT_EQ(run_portune(Words{"import", m_run, "-o", m_run} + m_rate).status, 0);
  const std::string copy = m_folder / "copy.h5";
  ASSERT_EQ(run_portune({"import", m_table, m_run, "-o", copy}).status, 0);
  EXPECT_EQ(standings_in(run_portune({"best", copy, "--json"}))[0]["winner"]["GB/s"], 1);
  const Finished read = run({PORTUNE_H5PY_PYTHON, "-c", R"(
import h5py, sys
for column in h5py.File(sys.argv[1])["problems/0/results/metrics"].values():
    print(column.attrs["name"].decode(), column.attrs["expression"].decode(), column[:].tolist())
)",
                             copy});
  EXPECT_EQ(read.out, "GB/s x/time_ms [1.0, 4.0, 3.0, nan]\n") << read.err;

  ASSERT_EQ(run_portune({"import", copy, "-o", copy, "--metric", "GB/s="}).status, 0);
  EXPECT_THAT(run_portune({"export", copy}).out, Not(HasSubstr("GB/s")));
}

TEST(MetricExample, ASlowerBatchWinsByThroughputAtEverySize) {
  const Tuning tuning(source_path("examples/throughput/series.json"));
  const Words sizes{"--size", "4,5", "--json"};
  const nlohmann::json standings = standings_in(tuning.tune(sizes));
  ASSERT_EQ(standings.size(), 2);
  for (const nlohmann::json& standing : standings) {
    const nlohmann::json& winner = standing["winner"];
    const double flops = 2 * standing["sizes"]["degree"].get<double>() *
                         winner["configuration"]["batch"].get<double>();
    EXPECT_NEAR(winner["GFLOP/s"].get<double>() * winner["time_ms"].get<double>() * 1e6, flops,
                1e-3);
    EXPECT_GT(winner["time_ms"], standing["default"]["time_ms"]);
    EXPECT_EQ(standing["confirmed"], true);
    EXPECT_EQ(standing["maximize"], true);
  }
  EXPECT_THAT(run_portune({"best", tuning.output()}).out, HasSubstr("GFLOP/s"));
}

TEST(TuningByMetrics, RefusesAMisspellingBeforeAnythingIsStored) {
  const Tuning tuning;
  for (const auto& [options, complaint] :
       {std::pair(Words{"--metric", "a=1/tiem_ms"}, "did you mean 'time_ms'?"),
        {{"--metric", "GB/s=1", "--objective", "max:GB/z"}, "did you mean 'GB/s'?"},
        {{"--metric", "a=p+"}, "column 3"}}) {
    const Finished refused = tuning.tune(options);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(complaint));
  }
  EXPECT_FALSE(std::filesystem::exists(tuning.output()));
}

TEST(TuningByMetrics, ReusesResultsAndStoredMetrics) {
  const Tuning tuning;
  tuning.tune({"--metric", "near=abs(p-2)"});
  const nlohmann::json standing = standings_in(tuning.tune({"--objective", "near", "--json"}))[0];
  EXPECT_EQ(standing["winner"]["configuration"]["p"], 2);
  EXPECT_EQ(standing["confirmed"], true);
  EXPECT_EQ(tuning.searched().size(), 4);
  EXPECT_THAT(
      run_portune({"import", tuning.output(), "-o", tuning.output(), "--metric", "near="}).err,
      HasSubstr("the stored goal (least near) depends on it"));
}

TEST(TuningByMetrics, ReadsWhatAMetricNeedsOrLeavesItsColumnEmpty) {
  Tuning tuning;
  const Words options{"--budget",
                      "1",
                      "--json",
                      "--metric",
                      "runs/J=1/energy_j",
                      "--metric",
                      "busy=sm_activity_percent/100"};
  const Finished without = tuning.tune(options, on_mock_card("pascal"));
  EXPECT_THAT(without.err, HasSubstr("metrics that read 'energy_j' will have empty cells"));
  EXPECT_FALSE(standings_in(without)[0]["winner"].contains("runs/J"));
  EXPECT_EQ(
      tuning.tune(options + Words{"--objective", "max:runs/J"}, on_mock_card("pascal")).status, 2);

  // A probe would take longer than all the rest.
  setenv("XDG_CACHE_HOME", tuning.folder().path().c_str(), 1);
  devices::probe::Cache(tuning.results().at(0).device.device_class, true)
      .store({{std::string(attribute::base_power), "W", "probe", 100}});
  const Finished with = tuning.tune(options, on_mock_card(""));
  const nlohmann::json winner = standings_in(with)[0]["winner"];
  ASSERT_TRUE(winner.contains("runs/J")) << winner << with.err;
  EXPECT_DOUBLE_EQ(winner.at("runs/J").get<double>() * winner.at("energy_j").get<double>(), 1);
  EXPECT_GT(winner.at("busy"), 0);
}

TEST(EndToEndExample, TheLeastKernelTimeIsNotTheLeastTimeOverall) {
  const Tuning tuning(build_path("tests/normalize.so"));
  const auto standing_for = [&](const std::string& objective) {
    return standings_in(tuning.tune({"--objective", objective, "--json"}))[0];
  };
  EXPECT_EQ(standing_for("time")["winner"]["configuration"]["sum_on_host"], true);

  for (const std::string objective : {"wall_ms", "end_to_end_ms"}) {
    const nlohmann::json standing = standing_for(objective);
    const nlohmann::json& winner = standing["winner"];
    EXPECT_EQ(winner["configuration"]["sum_on_host"], false) << objective;
    EXPECT_EQ(standing["confirmed"], true);
    EXPECT_LE(winner["objective_interval"][0], winner[objective]);
    EXPECT_LE(standing["gain_interval"][0].get<double>(), standing["gain"].get<double>());
  }
  // Only the end-to-end time had to be measured anew.
  EXPECT_EQ(tuning.searched().size(), 4);
}

}  // namespace
}  // namespace portune::testing
