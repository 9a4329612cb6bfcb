// The commands that read a results file: best and export.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "store/run_file.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_run.hpp"

namespace portune {
namespace {

namespace fs = std::filesystem;
using ::testing::EndsWith;
using testing::failed;
using testing::Finished;
using ::testing::HasSubstr;
using testing::run_portune;
using ::testing::StartsWith;
using testing::timed;

class WithRun : public ::testing::Test {
 protected:
  /// Appends to the run, and returns its path.
  fs::path write(const std::vector<Record>& records) {
    store::RunWriter writer(path("run.h5"));
    for (const Record& record : records) {
      writer.add(record);
    }
    writer.close();
    return path("run.h5");
  }

  fs::path write_blur(const std::vector<Record>& records) {
    write(testing::opening_records());
    return write(records);
  }

  [[nodiscard]] fs::path path(const fs::path& name) const { return m_folder / name; }

 private:
  testing::TemporaryFolder m_folder;
};

using Best = WithRun;
using Export = WithRun;

TEST_F(Best, ShowsTheWinnerWithItsIntervalAndGain) {
  const Finished best = run_portune(
      {"best", write_blur({failed(3, Status::timeout), timed(1, 4, 1), timed(2, 2, 1)})});
  EXPECT_EQ(best.status, 0);
  EXPECT_EQ(best.out,
            "blur on Model A\n"
            "  best       X=2 Y=1\n"
            "  time       2.000 ms (95% interval 1.940 to 2.060, 7 samples)\n"
            "  gain       2.00x (1.88 to 2.12) over the default's 4.000 ms\n"
            "  verified   against the reference\n"
            "  tried      2 ok, 1 timeout\n"
            "  finalists  2.000 ms (95% interval 1.940 to 2.060, 7 samples)  X=2 Y=1\n"
            "             4.000 ms (95% interval 3.880 to 4.120, 7 samples)  X=1 Y=1\n");
}

TEST_F(Best, TurnsDeclaredWorkIntoRates) {
  std::vector<Record> records = testing::opening_records();
  std::get<ProblemRecord>(records.front()).work = {1e6, "pixels", 8e6, 3e6};
  records.emplace_back(timed(2, 2));
  const fs::path run = write(records);
  EXPECT_THAT(run_portune({"best", run}).out,
              HasSubstr("throughput 500 million pixels/s, 4.00 GB/s\n"));
  EXPECT_EQ(
      nlohmann::json::parse(run_portune({"best", run, "--json"}).out)["standings"][0]["throughput"],
      (nlohmann::json{
          {"unit", "pixels"}, {"per_s", 5e8}, {"bytes_per_s", 4e9}, {"operations_per_s", 1.5e9}}));
}

TEST_F(Best, SaysWhatItCouldNotEstablish) {
  const Finished best =
      run_portune({"best", write_blur({failed(1, Status::invalid), timed(2, 2)})});
  EXPECT_THAT(best.out, HasSubstr("not confirmed in a final round"));
  EXPECT_THAT(best.out, HasSubstr("the default has no time (invalid)"));
}

TEST_F(Best, ExitsWith1AndExplainsWhenNothingIsValid) {
  EXPECT_EQ(run_portune({"best", write({})}).status, 1);
  const fs::path run = write_blur({failed(1, Status::compile_failed, "no such type")});
  const Finished text = run_portune({"best", run});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("1 compile_failed: no such type"));

  const Finished as_json = run_portune({"best", run, "--json"});
  EXPECT_EQ(as_json.status, 1);
  const nlohmann::json standing = nlohmann::json::parse(as_json.out).at("standings").at(0);
  EXPECT_TRUE(standing.at("winner").is_null());
  EXPECT_THAT(standing.at("common_failure").get<std::string>(), HasSubstr("no such type"));
}

TEST_F(Best, PrintsValidJsonWithTypedValuesWhateverTheText) {
  const Finished best = run_portune({"best", write(testing::varied_records()), "--json"});
  const nlohmann::json all = nlohmann::json::parse(best.out).at("standings");
  ASSERT_EQ(all.size(), 3U);
  EXPECT_EQ(all[0].at("winner").at("configuration").dump(), R"({"X":2,"Y":1})");
  EXPECT_EQ(all[0].at("gain").dump(), "3.0");
  EXPECT_EQ(all[0].at("counts").at("compile_failed").dump(), "1");
  EXPECT_EQ(all[2].at("winner").at("configuration").at("mixed").dump(), R"("1")");
}

TEST_F(Best, ReportsABadFileOnOneLine) {
  const fs::path run = write_blur({});
  fs::resize_file(run, 1000);
  const Finished best = run_portune({"best", run});
  EXPECT_EQ(best.status, 2);
  EXPECT_THAT(best.err, StartsWith("portune: " + run.string() + " is damaged"));
  EXPECT_EQ(best.err.find('\n'), best.err.size() - 1);
}

TEST_F(Export, GivesTheRowThatCountsAtFullPrecision) {
  const fs::path run = write_blur(
      {timed(-2, 9), failed(3, Status::wrong_result, "is 1, not \"2\""), timed(-2, 0.1 + 0.2, 1)});
  EXPECT_EQ(run_portune({"export", run, "--format", "csv"}).out,
            "problem,device,X,Y,time_ms,status,reason,wall_ms,transfer_ms,compile_ms,benchmark_ms,"
            "registers\n"
            "blur,Model A,-2,1,0.30000000000000004,ok,,1.3,0.5,100,20,32\n"
            "blur,Model A,3,1,,wrong_result,\"is 1, not \"\"2\"\"\",,,,,\n");
}

TEST_F(Export, KeepsTextAsTextAndHeadersDistinct) {
  const fs::path run =
      write({ProblemRecord{.name = "=cmd()", .parameters = {"status", "parameter_status", "n"}},
             DeviceRecord{.device_class = {.model = "@gpu"}}, SessionRecord{},
             ResultRecord{.configuration = {"-1+1", "two\nlines", -0.5},
                          .measurement = {.time_ms = 1, .counters = {{"n", "", "", -3}}}}});
  EXPECT_EQ(run_portune({"export", run}).out,
            "problem,device,parameter_status,parameter_parameter_status,n,time_ms,status,reason,"
            "wall_ms,transfer_ms,compile_ms,benchmark_ms,counter_n\n"
            "'=cmd(),'@gpu,'-1+1,\"two\nlines\",-0.5,1,ok,,,,,,-3\n");
}

TEST_F(Export, SharesColumnsAmongProblemsAndTellsClassesApart) {
  DeviceRecord smaller = std::get<DeviceRecord>(testing::opening_records()[1]);
  smaller.device_class.compute_units = 2;
  const fs::path run = write_blur(
      {failed(1, Status::timeout), ProblemRecord{.name = "sum", .parameters = {"Z", "X"}}, smaller,
       SessionRecord{.problem = 1},
       ResultRecord{
           .session = 1, .device = 1, .configuration = {true, 5}, .measurement = {.time_ms = 2}}});
  EXPECT_THAT(run_portune({"export", run}).out,
              EndsWith("\nblur,Model A (4 compute units),1,1,,,timeout,broken,,,,"
                       "\nsum,Model A (2 compute units),5,,True,2,ok,,,,,\n"));
}

TEST_F(Export, WritesToAFileButNeverOverARun) {
  const fs::path run = write_blur({timed(1, 1)});
  const std::string before = testing::read_file(run);
  fs::create_symlink(run, path("link.csv"));
  fs::copy(run, path("other.h5"));
  for (const char* name :
       {"other.h5", "run.h5", "./run.h5", "link.csv", "run.h5.journal", "absent/out.csv", "."}) {
    EXPECT_EQ(run_portune({"export", run, "-o", path(name)}).status, 2) << name;
  }
  EXPECT_TRUE(testing::read_file(run) == before);

  EXPECT_EQ(run_portune({"export", run, "-o", path("out.csv")}).out, "");
  EXPECT_EQ(testing::read_file(path("out.csv")), run_portune({"export", run}).out);
}

TEST_F(Export, WritesIntoAPipeWithoutReplacingIt) {
  const fs::path run = write_blur({timed(1, 1)});
  ASSERT_EQ(mkfifo(path("pipe").c_str(), S_IRWXU), 0);
  testing::Process reader({"cat", path("pipe")});
  ASSERT_EQ(run_portune({"export", run, "-o", path("pipe")}).status, 0);
  ASSERT_TRUE(fs::is_fifo(path("pipe")));
  EXPECT_THAT(reader.wait().out, StartsWith("problem,device,"));
}

}  // namespace
}  // namespace portune
