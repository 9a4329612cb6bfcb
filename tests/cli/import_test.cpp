// The import command, and best and export on foreign files.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "store/run_file.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_run.hpp"
#include "tests/support/tuning.hpp"

namespace portune {
namespace {

namespace fs = std::filesystem;
using testing::failed;
using testing::Finished;
using ::testing::HasSubstr;
using testing::read_file;
using testing::run_portune;
using testing::timed;

class WithFiles : public ::testing::Test {
 protected:
  fs::path table(const fs::path& name, std::string_view rows = "1,4\n2,2\n3,0\n") {
    return m_folder.write(name, "X,time_ms\n" + std::string(rows));
  }

  fs::path write_run(const std::vector<Record>& records) {
    store::RunWriter writer(path("run.h5"));
    writer.replace(testing::run_of(records));
    writer.close();
    return path("run.h5");
  }

  /// Has a result of every status.
  fs::path blur_run() {
    std::vector<Record> records = testing::opening_records();
    records.insert(records.end(), {timed(1, 0.1 + 0.2), failed(2, Status::invalid),
                                   failed(3, Status::compile_failed, "no \"type\""),
                                   failed(4, Status::runtime_failed, ""),
                                   failed(5, Status::wrong_result), failed(6, Status::timeout)});
    return write_run(records);
  }

  [[nodiscard]] fs::path path(const fs::path& name) const { return m_folder / name; }

 private:
  testing::TemporaryFolder m_folder;
};

using Import = WithFiles;
using ExportT4 = WithFiles;

TEST_F(Import, SaysWhatItReadAndAddsItOnce) {
  const std::string input = table("sum/K20.csv");
  const std::string output = path("all.h5");
  const Finished first = run_portune({"import", input, "-o", output});
  EXPECT_EQ(first.out, input + ": CSV, 3 results (1 failed) of sum on K20; 3 new\n" + output +
                           " holds 3 results (1 failed) of sum on K20\n");

  const auto report = nlohmann::json::parse(
      run_portune({"import", output, input, table("sum/K40.csv"), "-o", output, "--json"}).out);
  EXPECT_EQ(report.at("inputs").at(0).at("new"), 0);
  EXPECT_EQ(report.at("inputs").at(1).at("new"), 0);
  EXPECT_EQ(report.at("inputs").at(2).at("new"), 3);
  EXPECT_EQ(report.at("output").at("devices").dump(), R"(["K20","K40"])");
  EXPECT_EQ(store::read_run(output).result_count(), 6U);
  EXPECT_FALSE(fs::exists(output + ".journal"));
}

TEST_F(Import, ChangesNothingIfAnyFileIsBad) {
  const fs::path run = blur_run();
  const std::string before = read_file(run);
  for (const fs::path& output : {run, path("new.h5")}) {
    const Finished import =
        run_portune({"import", table("good.csv"), table("bad.csv", "1,soon\n"), "-o", output});
    EXPECT_EQ(import.status, 2);
    EXPECT_THAT(import.err, HasSubstr("bad.csv: line 2"));
  }
  EXPECT_TRUE(read_file(run) == before);
  EXPECT_FALSE(fs::exists(path("new.h5")));
}

TEST_F(Import, OverwritesNeitherAnUnrelatedFileNorALiveRun) {
  const fs::path input = table("K20.csv");
  const std::string before = read_file(input);
  EXPECT_EQ(run_portune({"import", input, "-o", input}).status, 2);
  EXPECT_EQ(read_file(input), before);

  const store::RunWriter live(path("live.h5"));
  EXPECT_EQ(run_portune({"import", input, "-o", path("live.h5")}).status, 2);
}

TEST_F(Import, NamesWhatTheFileDoesNotAndClaimsNoVerification) {
  const Finished import = run_portune(
      {"import", table("a.csv"), "--problem", "blur", "--device", "K20", "-o", blur_run()});
  EXPECT_THAT(import.err, HasSubstr("the imported one is 'blur#2'"));
  EXPECT_EQ(run_portune({"best", path("run.h5"), "--device", "K2"}).out,
            "blur#2 on K20\n"
            "  best       X=2\n"
            "  time       2.000 ms, not confirmed in a final round\n"
            "  gain       unknown; no default was timed\n"
            "  verified   no\n"
            "  tried      2 ok, 1 runtime_failed\n");
}

TEST_F(Import, LetsTuneReuseItsOwnResultsAndNoOthers) {
  const testing::Tuning tuning;
  const testing::Words exhaustive = {"--strategy", "exhaustive"};
  ASSERT_EQ(tuning.tune(exhaustive).status, 0);
  const std::size_t count = tuning.searched().size();
  run_portune({"export", tuning.output(), "-o", path("copy.csv")});
  fs::copy(tuning.output(), path("copy.h5"));

  for (const auto& [data, expected] : {std::pair{"copy.h5", count}, {"copy.csv", 2 * count}}) {
    fs::remove(tuning.output());
    ASSERT_EQ(run_portune({"import", path(data), "-o", tuning.output()}).status, 0);
    ASSERT_EQ(tuning.tune(exhaustive).status, 0);
    EXPECT_EQ(tuning.searched().size(), expected) << data;
  }
}

TEST_F(ExportT4, ImportsBackToTheSameResults) {
  const fs::path run = blur_run();
  ASSERT_EQ(run_portune({"export", run, "--format", "t4", "-o", path("t4.json")}).status, 0);
  EXPECT_EQ(run_portune({"export", path("t4.json")}).out, run_portune({"export", run}).out);
  EXPECT_THAT(run_portune({"best", path("t4.json")}).out, HasSubstr("7 samples"));
}

TEST_F(ExportT4, AsksWhichProblemAndDevice) {
  const fs::path run = path("all.h5");
  run_portune(
      {"import", table("sum/K20.csv"), table("sum/K20X.csv"), table("fft/K20.csv"), "-o", run});
  EXPECT_EQ(run_portune({"export", run, "--format", "t4"}).err,
            "portune: there are 2 problems; choose one with --problem:\n  fft\n  sum\n");
  EXPECT_EQ(run_portune({"export", run, "--format", "t4", "--problem", "sum"}).err,
            "portune: there are 2 devices; choose one with --device:\n  K20\n  K20X\n");
  EXPECT_EQ(run_portune({"export", run, "--problem", "fft", "--device", "X"}).err,
            "portune: --device 'X' matches none of these:\n  K20\n");
  const Finished chosen =
      run_portune({"export", run, "--format", "t4", "--problem", "su", "--device", "K20"});
  EXPECT_EQ(nlohmann::json::parse(chosen.out).at("results").size(), 3U);
}

TEST_F(ExportT4, SatisfiesTheSchema) {
  const fs::path schema =
      testing::public_data_path("formats/schemas/kernel_tuner_T4_results-schema.json");
  if (!fs::exists(schema) || !fs::exists(PORTUNE_JSONSCHEMA_PYTHON)) {
    GTEST_SKIP() << "needs Python's jsonschema and " << schema;
  }
  for (const fs::path& data : {blur_run(), table("K20.csv")}) {
    ASSERT_EQ(run_portune({"export", data, "--format", "t4", "-o", path("t4.json")}).status, 0);
    const Finished check = testing::run(
        {PORTUNE_JSONSCHEMA_PYTHON, "-m", "jsonschema", "-i", path("t4.json"), schema});
    EXPECT_EQ(check.status, 0) << check.err;
  }
}

}  // namespace
}  // namespace portune
