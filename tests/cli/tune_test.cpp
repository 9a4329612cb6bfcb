#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

/// Every configuration but p=2 does a great deal of needless work.
ProblemSketch with_clear_winner() {
  return {.kernel = R"(
      __kernel void run(volatile __global int* out, int choice) {
        const int i = get_global_id(0);
        for (int k = choice == 2 ? 0 : 400000; k >= 0; --k) out[i] = i + k;
      })"};
}

ProblemSketch with_many_configurations() {
  return {.parameters = counting_parameter("p", 100'000)};
}

json standing_in(const Finished& finished) { return json::parse(finished.out)["standings"].at(0); }

TEST(Tune, FinalistsAreTimedAgainAndGetAnIntervalAndAGain) {
  Tuning tuning(with_clear_winner());
  const Finished finished = tuning.tune({"--json"});

  ASSERT_EQ(finished.status, 0) << finished.err;
  const json standing = standing_in(finished);
  const json& winner = standing["winner"];
  EXPECT_EQ(winner["configuration"]["p"], 2);
  EXPECT_EQ(standing["confirmed"], true);
  EXPECT_GE(winner["samples"], 6);
  EXPECT_LE(winner["interval_ms"][0], winner["time_ms"]);
  EXPECT_GE(winner["interval_ms"][1], winner["time_ms"]);
  // On a busy machine the race runs long, and the default then sits out its last laps.
  EXPECT_GE(standing["default"]["samples"], 3);
  EXPECT_LE(standing["default"]["samples"], winner["samples"]);
  EXPECT_DOUBLE_EQ(standing["gain"].get<double>(),
                   standing["default"]["time_ms"].get<double>() / winner["time_ms"].get<double>());
  EXPECT_THAT(finished.err, ContainsRegex("compiling .* preparing .* verifying .* timing"));
}

TEST(Tune, AWinnerWhoseOutputsAreAllIgnoredIsNotCalledVerified) {
  Tuning tuning({.references = R"({"TargetName": "out", "FillValue": 0, "Comparison": "Ignore"})"});
  const Finished finished = tuning.tune({"--json", "--budget", "1"});

  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(standing_in(finished)["verified_against"], "nothing: no output is compared");
  EXPECT_THAT(run_portune({"best", tuning.output()}).out, HasSubstr("not by portune: no output"));
  const std::filesystem::path page = tuning.output().string() + ".html";
  ASSERT_EQ(run_portune({"report", tuning.output(), "-o", page}).status, 0);
  EXPECT_THAT(read_file(page), HasSubstr("portune has not verified the winners."));
}

TEST(Tune, EachResultKeepsItsSamplesTimesAndResources) {
  Tuning tuning;
  ASSERT_EQ(tuning.tune().status, 0);

  ASSERT_THAT(tuning.searched(), SizeIs(4));
  for (const StoredResult& result : tuning.results()) {
    const Measurement& measured = result.measurement;
    ASSERT_FALSE(measured.samples_ms.empty());
    EXPECT_GE(measured.time_ms, std::ranges::min(measured.samples_ms));
    EXPECT_LE(measured.time_ms, std::ranges::max(measured.samples_ms));
    EXPECT_GT(measured.wall_ms, measured.time_ms);
    EXPECT_GT(measured.transfer_ms, 0);
    EXPECT_GT(measured.compile_ms, 0);
    EXPECT_THAT(measured.counters, Contains(Field(&Counter::name, "local_memory_bytes")));
  }
}

TEST(Tune, WhenEverythingFailsItSaysWhatTheFailuresShare) {
  for (const char* references : {"", R"({"TargetName": "out", "FillValue": 1})"}) {
    Tuning tuning({.kernel = "__kernel void run(__global int* out, int choice) { typo; }",
                   .references = references});
    const Finished finished = tuning.tune();

    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.out,
                AllOf(HasSubstr("All 4 configurations failed, each with compile_failed"),
                      HasSubstr("undeclared identifier 'typo'")));
  }
}

TEST(Tune, AMissingArgumentOrKernelIsNamed) {
  // Only the compiler can tell this kernel's signature.
  EXPECT_THAT(
      Tuning({.kernel = "#if __OPENCL_VERSION__\n__kernel void run(__global int* out) {}\n#endif"})
          .tune()
          .out,
      HasSubstr("takes 1 arguments and is given 2"));
  EXPECT_THAT(Tuning({.kernel = "__kernel void runs(__global int* out, int choice) {}"}).tune().out,
              HasSubstr("no kernel 'run'"));
}

TEST(Tune, BuffersTooLargeForTheDeviceAreRefusedBeforeAnyIsFilled) {
  Tuning tuning({.kernel = "__kernel void run(__global int* out) {}",
                 .arguments = R"({"Name": "out", "Type": "int32", "MemoryType": "Vector",
                                  "Size": "2**37", "FillType": "Random", "FillValue": 9})"});
  const Finished finished = tuning.tune();

  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("'out' needs 524288 MiB"));
}

TEST(Tune, ABudgetOfOneTriesTheDefaultAndOneTooLargeEndsWithTheSpace) {
  Tuning tuning;
  EXPECT_EQ(tuning.tune({"--strategy", "random", "--budget", "1"}).status, 0);
  EXPECT_EQ(tuning.verdicts("p"), (std::map<std::int64_t, std::string>{{0, "ok"}}));
  EXPECT_EQ(tuning.tune({"--strategy", "random", "--budget", "1000"}).status, 0);
  EXPECT_THAT(tuning.searched(), SizeIs(4));
}

TEST(Tune, ASpaceOfOnePointHasAWinner) {
  const Finished finished = Tuning({.parameters = counting_parameter("p", 1)}).tune();

  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out, HasSubstr("the default is the best"));
}

TEST(Tune, ATimeLimitEndsTheRunAndKeepsItsResults) {
  Tuning tuning(with_many_configurations());
  const Finished finished = tuning.tune({"--strategy", "random", "--time-limit", "1s"});

  EXPECT_THAT(finished.err, HasSubstr("The time limit was reached"));
  EXPECT_LT(tuning.searched().size(), 100'000U);
  EXPECT_EQ(finished.status, tuning.searched().empty() ? 1 : 0);
}

TEST(Tune, ColdAndWarmResultsAreNotMixed) {
  Tuning tuning({.parameters = counting_parameter("p", 1)});
  ASSERT_EQ(tuning.tune().status, 0);
  const Finished cold = tuning.tune({"--cold-cache"});

  EXPECT_EQ(cold.status, 0);
  EXPECT_THAT(cold.err, HasSubstr("changed since the last run: measuring method"));
  EXPECT_THAT(tuning.searched(), SizeIs(2));
}

TEST(Tune, BadFlagsAreRefusedByNameAndLeaveNoFile) {
  Tuning tuning;
  for (const Words& flag : std::vector<Words>{{"--budget", "0"},
                                              {"--budget", "-3"},
                                              {"--timeout", "soon"},
                                              {"--compile-timeout", "0s"},
                                              {"--time-limit", "-1m"},
                                              {"--strategy", "psychic"},
                                              {"--set", "q=1"},
                                              {"--set", "p=9"},
                                              {"--set", "p"},
                                              {"--size", "huge"},
                                              {"--devices", "abacus"},
                                              {"--cpu-parts", "0"},
                                              {"--cpu-parts", "100000"},
                                              {"--compilers", "5000"},
                                              {"--turbo"}}) {
    const Finished finished = tuning.tune(flag);
    EXPECT_EQ(finished.status, 2) << flag[0];
    EXPECT_THAT(finished.err, HasSubstr(flag[0].substr(2)));
    EXPECT_FALSE(std::filesystem::exists(tuning.output())) << flag[0];
  }
}

Finished run_fault_alone(Tuning& tuning, int fault) {
  return tuning.tune({"--set", fmt::format("FAULT={},block_size_x=32", fault)});
}

std::string kept(Tuning& tuning, const std::string& name) {
  return read_file(tuning.folder() / "run.h5.kept" / name);
}

TEST(Alone, AFailureShowsItsReasonAndKeepsItsSourceAndLog) {
  Tuning tuning(source_path("tests/problems/faults.json"));

  EXPECT_EQ(run_fault_alone(tuning, 1).status, 1);
  EXPECT_THAT(kept(tuning, "build.log"), HasSubstr("this variant does not build"));

  EXPECT_THAT(run_fault_alone(tuning, 3).out, HasSubstr("runtime_failed"));
  EXPECT_THAT(kept(tuning, "source.cl"), HasSubstr("#define FAULT 3"));

  const Finished mismatch = run_fault_alone(tuning, 5);
  EXPECT_EQ(mismatch.status, 1);
  EXPECT_THAT(mismatch.out, HasSubstr("wrong_result: z[77] is nan, expected 28"));
}

TEST(Alone, AConfigurationIsRunAgainWithoutDisturbingTheWinner) {
  Tuning tuning(with_clear_winner());
  const json before = standing_in(tuning.tune({"--json"}));

  for (const char* pin : {"p=1", "p=2"}) {
    const Finished alone = tuning.tune({"--set", pin});
    EXPECT_EQ(alone.status, 0);
    EXPECT_THAT(alone.out, AllOf(HasSubstr(pin), HasSubstr("ok: ")));
  }

  EXPECT_THAT(tuning.searched(), SizeIs(6));
  EXPECT_EQ(standing_in(run_portune({"best", tuning.output(), "--json"}))["winner"],
            before["winner"]);
}

/// What a command shows on a terminal.
std::string on_terminal(const Words& command) {
  return run({"env", "TERM=xterm", "script", "--quiet", "--command",
              fmt::format("'{}'", fmt::join(command, "' '")), "/dev/null"})
      .out;
}

TEST(Progress, ATerminalIsRedrawnWithTheBestAndTheTimeLeftEvenThroughMpirun) {
  ProblemSketch sketch = with_clear_winner();
  sketch.parameters = counting_parameter("p", 100);
  for (const Words& launcher : {Words{}, mpirun(2)}) {
    EXPECT_THAT(on_terminal(Tuning(sketch).command({}, launcher)),
                AllOf(ContainsRegex("/100, about [^\n]+ left"),
                      ContainsRegex("best [^ ]+ ms with p="), HasSubstr("\x1b[2F\x1b[J")));
  }
}

TEST(Progress, ALogGetsPlainLines) {
  const Tuning tuning(with_many_configurations());
  Process job(tuning.command({"--strategy", "random", "--time-limit", "2m"}, mpirun(2)));
  const auto has_progress_line = ContainsRegex("\n\\[[^\n]* s\\] [^\n]*/100000");
  while (!::testing::Value(job.err(), AnyOf(has_progress_line, HasSubstr("Took")))) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  kill(job.pid(), SIGTERM);

  EXPECT_THAT(job.wait().err,
              AllOf(has_progress_line, Not(HasSubstr("\x1b")), Not(HasSubstr("\r"))));
}

TEST(Tune, AConfigurationThatIsNoLongerAllowedCannotWin) {
  // The work grows with p.
  ProblemSketch sketch{
      .kernel = R"(
      __kernel void run(__global volatile int* out, int choice) {
        for (int k = 0; k <= choice * 20000; ++k) out[get_global_id(0)] = get_global_id(0);
      })",
      .parameters = R"({"Name": "p", "Type": "int", "Values": "[0, 1, 2]", "Default": 2})"};
  Tuning tuning(sketch);
  ASSERT_THAT(tuning.tune().out, HasSubstr("best       p=0"));

  sketch.parameters = R"({"Name": "p", "Type": "int", "Values": "[1, 2]", "Default": 2})";
  tuning.rewrite(sketch);
  EXPECT_THAT(tuning.tune().out, Not(HasSubstr("p=0")));
  const Finished best = run_portune({"best", tuning.output()});
  EXPECT_EQ(best.status, 0);
  EXPECT_THAT(best.out, Not(HasSubstr("p=0")));
  EXPECT_EQ(tuning.searched().size(), 3);
}

TEST(Tune, AValueAddedBeforeAnUndeclaredDefaultKeepsTheResults) {
  Tuning tuning(ProblemSketch{.parameters = R"({"Name": "p", "Type": "int", "Values": "[1, 2]"})"});
  ASSERT_EQ(tuning.tune().status, 0);

  tuning.rewrite({.parameters = R"({"Name": "p", "Type": "int", "Values": "[0, 1, 2]"})"});
  EXPECT_THAT(tuning.tune().err, HasSubstr("resuming with 2 stored"));
  EXPECT_EQ(tuning.searched().size(), 3);
}

}  // namespace
}  // namespace portune::testing
