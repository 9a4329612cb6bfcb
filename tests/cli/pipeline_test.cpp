// Pipelines from end to end.
#include <gmock/gmock.h>

#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::StartsWith;

TEST(Pipeline, SpaceCountsTheSumBesideTheProduct) {
  EXPECT_EQ(run_portune({"space", source_path("examples/pipeline/sum.json")}).out,
            R"({"cartesian": 192, "valid": 192, "separate": 31, "groups": [)"
            R"({"parameters": ["group_size", "terms_per_item"], "valid": 16}, )"
            R"({"parameters": ["final_group_size", "final_run"], "valid": 12}]})"
            "\n");
}

TEST(Pipeline, TunesTheExampleAndShowsEachLaunchsTime) {
  Tuning tuning(source_path("examples/pipeline/sum.json"));
  const Words options{"--size", "tiny",
                      "--set",  "group_size=256 terms_per_item=1,16",
                      "--set",  "final_group_size=256 final_run=1,4"};
  const Finished finished = tuning.tune(options);
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("searched separately: 2 of final_run"));
  EXPECT_THAT(finished.out,
              ContainsRegex("launches +[0-9.]+ ms  partial_sums\n +[0-9.]+ ms  final_sum"));
  for (const StoredResult& result : tuning.results()) {
    const Measurement& measurement = result.measurement;
    ASSERT_EQ(result.verdict(), "ok");
    for (const char* counter : {"time_partial_sums_ms", "time_final_sum_ms"}) {
      EXPECT_GT(value_of(measurement.counters, counter), 0);
      EXPECT_LT(value_of(measurement.counters, counter), measurement.time_ms);
    }
  }
  const std::string data = tuning.output();
  EXPECT_THAT(run_portune({"best", data, "--json"}).out, HasSubstr("\"launches_ms\""));
  EXPECT_THAT(run_portune({"export", data, "--format", "csv"}).out,
              HasSubstr(",time_final_sum_ms"));
  const std::string page = tuning.folder() / "report.html";
  ASSERT_EQ(run_portune({"report", data, "-o", page}).status, 0);
  EXPECT_THAT(read_file(page), HasSubstr("<small>final_sum: "));
}

// All parameters are passed at launch, so there is one build. With a=2 the first launch writes
// nothing, with b=1 the second is wrong, and with b=4 its group is too large.
TEST(Pipeline, AWrongLaunchFailsAloneAndCannotLiveOnLeftovers) {
  TemporaryFolder folder;
  folder.write("k.cl", R"(
      kernel void spread(global int* out, int mode) {
        if (mode != 2) { out[get_global_id(0)] = get_global_id(0); }
      }
      kernel void add(global const int* in, global int* out, int mode) {
        out[get_global_id(0)] = in[get_global_id(0)] + (mode == 1 ? 2 : 1);
      })");
  Tuning tuning(folder.write("problem.json", R"({
    "ConfigurationSpace": {"TuningParameters": [
      {"Name": "a", "Type": "int", "Values": [0, 1, 2, 3, 4], "Default": 0},
      {"Name": "b", "Type": "int", "Values": [0, 1, 2, 3, 4], "Default": 0}]},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelFile": "k.cl", "GlobalSize": {"X": 64},
      "Arguments": [
        {"Name": "x", "Type": "int", "MemoryType": "Vector", "Size": 64, "AccessType": "WriteOnly"},
        {"Name": "y", "Type": "int", "MemoryType": "Vector", "Size": 64, "Comparison": "Ignore"},
        {"Name": "a", "Type": "int", "MemoryType": "Scalar", "FillValue": "a"},
        {"Name": "b", "Type": "int", "MemoryType": "Scalar", "FillValue": "b"}],
      "Launches": [
        {"KernelName": "spread", "Parameters": ["a"], "LocalSize": {"X": 8}, "Arguments": ["y", "a"]},
        {"KernelName": "add", "Parameters": ["b"], "LocalSize": {"X": "2**20 if b == 4 else 8"},
         "Arguments": ["y", "x", "b"]},
        {"Name": "again", "KernelName": "add", "Parameters": ["b"], "LocalSize": {"X": 8},
         "Arguments": ["x", "y", "b"], "Repeat": 3, "Swap": ["x", "y"]},
        {"Name": "never", "KernelName": "spread", "LocalSize": {"X": 8}, "Arguments": ["x", "a"],
         "If": false}],
      "ReferenceArguments": [{"TargetName": "x", "FillType": "Generator", "DataSource": "i + 4"}]
    }})"));
  const Finished finished = tuning.tune({"--strategy", "exhaustive"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  const std::size_t tried = tuning.searched().size();
  EXPECT_LE(tried, 5U + 5U - 1U + 4U);
  for (const StoredResult& result : tuning.searched()) {
    const std::int64_t b = result.integer("b");
    const bool is_wrong = result.integer("a") == 2 || b == 1;
    EXPECT_THAT(result.verdict(), StartsWith(b == 4     ? "invalid: launch 'add': "
                                             : is_wrong ? "wrong_result"
                                                        : "ok"));
    if (is_wrong && b != 4) {
      EXPECT_THAT(result.verdict(), HasSubstr("; x is passed to launches 'add', 'again'"));
    }
    EXPECT_EQ(value_of(result.measurement.counters, "time_never_ms").value_or(0), 0);
  }
  ASSERT_EQ(tuning.tune({"--strategy", "exhaustive"}).status, 0);
  EXPECT_THAT(tuning.searched(), SizeIs(tried));
  ASSERT_EQ(tuning.tune({"--joint"}).status, 0);
  EXPECT_THAT(tuning.searched(), SizeIs(25));
}

TEST(Pipeline, ACrashAHangAndAStrayWriteNameTheirLaunch) {
  TemporaryFolder folder;
  folder.write("k.cl", R"(
      kernel void sound(global int* x) { x[get_global_id(0)] = get_global_id(0); }
      kernel void faulty(volatile global int* y, int mode) {
        if (mode == 1) { y[1L << 44] = 1; }
        while (mode == 2) { y[0] = 1; }
        if (mode == 3) { y[8] = 1; }
      })");
  const Tuning tuning(folder.write("problem.json", R"({
    "ConfigurationSpace": {"TuningParameters": [
      {"Name": "p", "Type": "int", "Values": [0, 1, 2, 3], "Default": 0}]},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelFile": "k.cl", "GlobalSize": {"X": 8}, "LocalSize": {"X": 8},
      "Arguments": [
        {"Name": "x", "Type": "int", "MemoryType": "Vector", "Size": 8, "AccessType": "WriteOnly"},
        {"Name": "y", "Type": "int", "MemoryType": "Vector", "Size": 8, "Comparison": "Ignore"},
        {"Name": "p", "Type": "int", "MemoryType": "Scalar", "FillValue": "p"}],
      "Launches": [{"Name": "before", "KernelName": "sound", "Arguments": ["x"]},
                   {"KernelName": "faulty", "Arguments": ["y", "p"]},
                   {"Name": "after", "KernelName": "sound", "Arguments": ["x"]}]}})"));
  ASSERT_EQ(tuning.tune({"--strategy", "exhaustive", "--timeout", "1s"}).status, 0);
  const std::map<std::int64_t, std::string> verdicts = tuning.verdicts("p");
  EXPECT_THAT(verdicts.at(1), StartsWith("runtime_failed: launch 'faulty': "));
  EXPECT_THAT(verdicts.at(2), StartsWith("timeout: launch 'faulty': "));
  EXPECT_THAT(verdicts.at(3), ContainsRegex("^wrong_result: .*; y is passed to launch 'faulty'$"));
}

// The second launch has a `real` that only "float" suits, and is made only if `late` is 1.
TEST(Pipeline, AMismatchFailsOnlyWhereItsLaunchIsMade) {
  TemporaryFolder folder;
  folder.write("k.cl", R"(
      kernel void first(global float* x) { x[get_global_id(0)] = 1; }
      kernel void second(global real* x) {})");
  const std::filesystem::path problem = folder.write("problem.json", R"({
    "ConfigurationSpace": {"TuningParameters": [
      {"Name": "real", "Type": "string", "Values": ["float", "int"], "Default": "float"},
      {"Name": "late", "Type": "int", "Values": [0, 1], "Default": 0}]},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelFile": "k.cl", "GlobalSize": {"X": 8}, "LocalSize": {"X": 8},
      "Arguments": [{"Name": "x", "Type": "float", "MemoryType": "Vector", "Size": 8}],
      "Launches": [{"KernelName": "first", "Arguments": ["x"]},
                   {"KernelName": "second", "Arguments": ["x"], "If": "late"}]}})");
  const Tuning tuning(problem);
  ASSERT_EQ(tuning.tune({"--strategy", "exhaustive", "--joint"}).status, 0);
  ASSERT_THAT(tuning.searched(), SizeIs(4));
  for (const StoredResult& result : tuning.searched()) {
    const bool mismatches =
        result.configuration.at("real") == Value("int") && result.integer("late") == 1;
    EXPECT_THAT(result.verdict(), HasSubstr(mismatches ? "a pointer to global int32" : "ok"));
  }
}

}  // namespace
}  // namespace portune::testing
