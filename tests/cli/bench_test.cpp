#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "analysis/heats.hpp"
#include "store/run_file.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Finished bench(const fs::path& suite, const fs::path& output, const Words& options) {
  return run_portune(Words{"bench", suite, "-o", output, "--devices", "cpu", "--heats", "3"} +
                     options);
}

std::size_t sessions_of(const Run& run, const std::string& strategy) {
  return static_cast<std::size_t>(
      std::ranges::count(run.sessions(), strategy, &SessionRecord::strategy));
}

/// A night like `model` under an older driver, whose winner p=3 was faster than anything can be.
/// It also had a GPU.
void write_unbeatable_baseline(const Run& model, const fs::path& path) {
  store::RunWriter writer(path);
  writer.add(model.problems().at(0));
  DeviceRecord device = model.devices().at(0);
  device.device_class.driver = "old <driver> & \"\x01\xFF";
  writer.add(device);
  writer.add(DeviceRecord{{.model = "Lost Card", .kind = DeviceKind::gpu}});
  SessionRecord session = model.sessions().back();
  session.devices = {0, 1};
  for (SessionId heat = 0; heat < 3; ++heat) {
    constexpr double time_ms = 1e-30;
    writer.add(session);
    writer.add(ResultRecord{.session = heat,
                            .configuration = {std::int64_t{3}},
                            .final_round = heat + 1,
                            .measurement = {.time_ms = time_ms, .samples_ms = {time_ms}}});
  }
  writer.close();
}

TEST(Bench, ARegressionIsMeasuredAgainExplainedAndFailsTheNight) {
  Tuning tuning;
  TemporaryFolder nights;
  const Finished first = bench(tuning.folder().path(), nights / "1.h5", {"--budget", "1"});
  ASSERT_EQ(first.status, 0) << first.err;
  write_unbeatable_baseline(store::read_run(nights / "1.h5"), nights / "old.h5");

  const Words options = {"--budget", "2", "--baseline", nights / "old.h5"};
  const Finished second = bench(tuning.folder().path(), nights / "2.h5",
                                options + Words{"--json", "--junit", nights / "2.xml"});
  ASSERT_EQ(second.status, 1) << second.err;
  const json baseline = json::parse(second.out)["baselines"].at(0);
  EXPECT_EQ(baseline["comparisons"].at(0)["verdict"], "slower");
  EXPECT_THAT(baseline["comparisons"][0]["changes"].get<Words>(),
              Contains(StartsWith("driver old")));
  EXPECT_EQ(baseline["missing_classes"], json{"Lost Card"});
  EXPECT_THAT(read_file(nights / "2.xml"),
              AllOf(HasSubstr(R"(tests="2" failures="1" errors="0" skipped="1")"),
                    HasSubstr("old &#60;driver&#62; &#38; &#34;\uFFFD\uFFFD, now")));
  const portune::Run run = store::read_run(nights / "2.h5");
  EXPECT_EQ(sessions_of(run, analysis::heat_strategy), 3);
  EXPECT_EQ(sessions_of(run, analysis::recheck_strategy), 3);
  EXPECT_THAT(std::vector({run.configuration(0), run.configuration(1)}),
              Contains(Values{std::int64_t{3}}));

  const Finished again = bench(tuning.folder().path(), nights / "2.h5", options);
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.err, HasSubstr("nothing was measured"));
  EXPECT_THAT(again.out, AllOf(HasSubstr("REGRESSION"), HasSubstr("Lost Card is missing")));
}

TEST(Bench, BrokenWorkloadsDoNotEndTheNight) {
  Tuning tuning;
  const std::string sound = read_file(tuning.problem());
  tuning.folder().write("a.json", "{");
  tuning.folder().write("b/b.json", sound);
  tuning.folder().write("b/problem.cl",
                        "__kernel void run(__global int* out, int choice) { typo; }");

  const Finished finished =
      bench(tuning.folder().path(), tuning.output(), {"--budget", "1", "--json"});
  ASSERT_EQ(finished.status, 1) << finished.err;
  const json result = json::parse(finished.out);
  EXPECT_THAT(result["troubles"].at(0)["reason"].get<std::string>(), HasSubstr("a.json: line 1"));
  EXPECT_TRUE(result["standings"].at(0)["winner"].is_null());
  EXPECT_EQ(result["standings"].at(1)["confirmed"], true);
  EXPECT_EQ(result["portability"].at(1)["best_single"]["score"], 1);
  EXPECT_EQ(result["suite"]["gains"].at(0)["geometric_mean"], 1);
  EXPECT_EQ(result["suite"]["gains"].at(0)["problems"], 1);
  EXPECT_TRUE(result["suite"]["best_single"].is_null());
}

TEST(Bench, BadUsageIsRefusedBeforeAnythingIsStored) {
  Tuning tuning;
  const fs::path table = tuning.folder().write("old.csv", "p,time_ms\n1,2\n");
  const std::map<Words, std::string> errors = {
      {{"--threshold", "5"}, "--threshold: '5'"},
      {{"--budget", "0"}, "--budget"},
      {{"--baseline", tuning.folder() / "absent.h5"}, "absent.h5"},
      {{"--junit", tuning.folder() / "absent/night.xml"}, "night.xml"},
      {{"--junit", tuning.output()}, "would overwrite"},
      {{"--junit", tuning.problem()}, "would overwrite"},
      {{"--junit", table, "--baseline", table}, "would overwrite"}};
  for (const auto& [options, error] : errors) {
    const Finished finished = bench(tuning.folder().path(), tuning.output(), options);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(error));
    EXPECT_FALSE(fs::exists(tuning.output()));
  }
}

}  // namespace
}  // namespace portune::testing
