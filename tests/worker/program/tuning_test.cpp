#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/worker/program/script_problem.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

std::string timed_and(const std::string& keys) { return printed_time + (", " + keys); }

TEST(ProgramTuning, GivesEachFailureItsStatusAndReason) {
  ScriptProblem problem(R"(
      case $1 in
        2) kill -SEGV $$;;
        3) echo 'out of luck' >&2; exit 7;;
        4) exit 9;;
        5) echo sum 2.6; echo time 1; exit;;
        6) sleep 100;;
        7) yes;;
        8) echo sum 2.5; exit;;
        9) echo sum 2.5 time 0.000; exit;;
      esac
      echo sum 2.5 time 50)",
                        10, timed_and(R"("WrongResultStatus": 9, "Build": ["sh", "-c",
                            "[ $0 != 1 ] || { echo a note; echo a.c:1: error: no; exit 1; }", "@{p}"])"));
  const Finished finished = problem.tune({"--timeout", "2s", "--compilers", "1"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(
      problem.stored().verdicts("p"),
      ElementsAre(Pair(0, "ok"), Pair(1, "compile_failed: a.c:1: error: no"),
                  Pair(2, "runtime_failed: './run.sh' ended with SIGSEGV"),
                  Pair(3, "runtime_failed: './run.sh' ended with exit status 7: out of luck"),
                  Pair(4, "wrong_result: './run.sh' ended with exit status 9"),
                  Pair(5, "wrong_result: stdout, line 1: 2.6, expected 2.5 within 2.5e-06"),
                  Pair(6, HasSubstr("timeout: './run.sh' took longer than 2")),
                  Pair(7, HasSubstr("runtime_failed: './run.sh' printed more than 64 MiB")),
                  Pair(8, HasSubstr("matches no line of stdout")),
                  Pair(9, HasSubstr("a time must be a number above 0"))));
}

TEST(ProgramTuning, PassesAnyValueAsOneLiteralWord) {
  ScriptProblem problem(R"(printf '%s|%s|%s\n' $# "$2" "$V" >> "$1/seen")", 1);
  const std::string seen = problem.folder() / "seen";
  problem.rewrite(
      R"j({"Name": "v", "Type": "string",
           "Values": ["", "a  b", "'\"", "$(touch x); `y` *", "@{v}"]})j",
      fmt::format(R"("Files": "run.sh", "Run": ["./run.sh", "{}", "@{{v}}"],
                     "Environment": {{"V": "@{{v}}"}})",
                  problem.folder().path().string()));
  const Finished finished = problem.tune();
  ASSERT_EQ(finished.status, 0) << finished.err;
  std::set<std::string> lines;
  std::istringstream stream(read_file(seen));
  for (std::string line; std::getline(stream, line);) {
    lines.insert(line);
  }
  EXPECT_EQ(lines, (std::set<std::string>{"2||", "2|a  b|a  b", "2|'\"|'\"", "2|@{v}|@{v}",
                                          "2|$(touch x); `y` *|$(touch x); `y` *"}));
  EXPECT_THAT(finished.err, HasSubstr("stdout holds no result to compare"));
}

TEST(ProgramTuning, LetsNoStaleOutputPassAndVerifiesEverySample) {
  ScriptProblem problem(R"(
      echo time 5
      [ $1 = 1 ] && exit
      [ $1 = 2 ] && echo >> "$2/runs" && [ $(wc -l < "$2/runs") = 3 ] && printf abXd > out && exit
      printf abcd > out)",
                        3, timed_and(R"("Build": ["sh", "-c", "printf abcd > out"],
                            "Check": {"Output": "out", "Format": "bytes", "Reference": "right"})"));
  problem.folder().write("right", "abcd");
  ASSERT_EQ(problem.tune().status, 0);
  EXPECT_THAT(
      problem.stored().verdicts("p"),
      ElementsAre(Pair(0, "ok"), Pair(1, "wrong_result: the run wrote no file 'out'"),
                  Pair(2, "wrong_result: out[2] is 88, expected 99 (1 of 4 elements differ)")));
}

TEST(ProgramTuning, JudgesTheDefaultTooByAReferenceCommand) {
  ScriptProblem problem("echo pid $$; echo $((4 * $1)).01; echo time 5", 3,
                        timed_and(R"("Reference": {"Run": ["echo", "@{n}"]},
                            "Check": {"Ignore": "^pid", "Tolerance": {"Absolute": 0.1}})"));
  ASSERT_EQ(problem.tune().status, 0);
  EXPECT_THAT(problem.stored().verdicts("p"),
              ElementsAre(Pair(0, "wrong_result: stdout, line 2: 0.01, expected 4 within 0.1"),
                          Pair(1, "ok"), Pair(2, HasSubstr("wrong_result"))));
}

TEST(ProgramTuning, StopsAtOnceWhereTheFileIsAtFault) {
  const std::string script = R"(echo >> "$2/runs"; echo took 5)";
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {printed_time, "Program.Time.Pattern: 'time (\\S+)' matches no line of stdout"},
           {timed_and(R"("Check": [])"), "matches no line of stdout"},
           {R"("Reference": {"Run": ["./run.sh", 0, "."]}, "Check": {"Output": "out"})",
            "Reference fails: the run wrote no file 'out'"}}) {
    ScriptProblem problem(script, 200, keys);
    problem.folder().write("runs", "");
    const Finished finished = problem.tune();
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(message));
    EXPECT_LE(problem.lines_in("runs"), 3);
  }
}

TEST(ProgramTuning, BlamesConfigurationsForMissingTimesOnceOneHasBeenTimed) {
  const ScriptProblem problem("[ $1 != 0 ] || echo time 5", 5, timed_and(R"("Check": [])"));
  ASSERT_EQ(problem.tune({"--budget", "1"}).status, 0);
  ASSERT_EQ(problem.tune().status, 0);
  EXPECT_THAT(problem.stored().verdicts("p").at(4), HasSubstr("runtime_failed"));
}

TEST(ProgramTuning, TrustsNoDefaultThatDiffersFromItself) {
  const Finished finished = ScriptProblem("echo $$ time 5", 2).tune();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("a second run differs from the first"));
}

TEST(ProgramTuning, SharesBuildsAcrossRunTimeParametersAndSizes) {
  for (const std::string compilers : {"0", "2"}) {
    ScriptProblem problem("", 1);
    problem.rewrite(counting_parameter("built", 2) + ", " + counting_parameter("passed", 2),
                    timed_and(fmt::format(R"("Build": ["sh", "-c",
                        "echo >> $0/builds; mkdir d; echo time 1$1 > d/f; ln -s d/f made", "{}",
                        "@{{built}}"], "Run": ["sh", "-c", "cat made; echo $0", "@{{n}}", "@{{passed}}"])",
                                          problem.folder().path().string())));
    const Finished finished = problem.tune({"--compilers", compilers, "--size", "3,5"});
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(problem.lines_in("builds"), 2);
  }
}

TEST(ProgramTuning, GivesEachValueOfADefiningParameterItsOwnReference) {
  ScriptProblem problem("", 1);
  problem.rewrite(R"({"Name": "width", "Type": "int", "Values": [3, 5], "Defining": true}, )" +
                      counting_parameter("p", 2),
                  R"("Run": ["echo", "@{width + p}"], "Check": {"Reference": "right_{width}"})");
  problem.folder().write("right_3",
                         "\xEF\xBB\xBF"
                         "3\r\n");
  problem.folder().write("right_5", "6");
  const Finished finished = problem.tune();
  ASSERT_EQ(finished.status, 0) << finished.err;
  ASSERT_EQ(problem.stored().searched().size(), 4);
  for (const StoredResult& result : problem.stored().searched()) {
    EXPECT_EQ(result.verdict() == "ok", result.integer("p") == result.integer("width") / 5)
        << result;
  }
}

TEST(ProgramTuning, AnEditedFileButNotEachValuesDataMakesOtherValuesStale) {
  ScriptProblem problem("", 1);
  problem.rewrite(R"({"Name": "width", "Type": "int", "Values": [3, 5], "Defining": true})",
                  R"("Files": ["show.sh", {"File": "in_{width}", "As": "in"}],
                     "Run": ["sh", "show.sh", "@{width}"])");
  problem.folder().write("in_3", "3");
  problem.folder().write("in_5", "5");
  problem.folder().write("show.sh", "cat in");
  const auto best = [&] { return run_portune({"best", problem.stored().output()}).out; };
  ASSERT_EQ(problem.tune().status, 0);
  EXPECT_THAT(best(), AllOf(HasSubstr("width=3"), HasSubstr("width=5")));

  problem.folder().write("show.sh", "cat in in");
  ASSERT_EQ(problem.tune({"--set", "width=5"}).status, 0);
  EXPECT_THAT(best(), AllOf(Not(HasSubstr("width=3")), HasSubstr("width=5")));
}

TEST(ProgramTuning, ValuesWhoseFilesDifferShareNoBuild) {
  ScriptProblem problem("", 1);
  problem.rewrite(R"({"Name": "width", "Type": "int", "Values": [3, 5], "Defining": true})",
                  R"("Files": [{"File": "in_{width}", "As": "in"}], "Build": ["cp", "in", "built"],
                     "Run": ["cat", "built"], "Check": {"Reference": "in_{width}"})");
  problem.folder().write("in_3", "3");
  problem.folder().write("in_5", "5");
  std::ignore = problem.tune();

  ASSERT_EQ(problem.stored().searched().size(), 2);
  for (const StoredResult& result : problem.stored().searched()) {
    EXPECT_EQ(result.verdict(), "ok") << result;
  }
}

TEST(ProgramTuning, ResumesUntilAFileChanges) {
  ScriptProblem problem("echo time $((9 - $1))", 3);
  ASSERT_EQ(problem.tune({"--budget", "2"}).status, 0);
  EXPECT_THAT(problem.tune().out, HasSubstr("p=2"));
  EXPECT_EQ(problem.stored().searched().size(), 3);
  problem.folder().write("run.sh", "#!/bin/sh\necho time $((1 + $1))\n");
  EXPECT_THAT(problem.tune().out, HasSubstr("p=0"));
  EXPECT_EQ(problem.stored().searched().size(), 6);
}

TEST(ProgramTuning, GoesByACounterAndServesTheOtherCommands) {
  const ScriptProblem problem(
      "echo time $((1 + $1)); echo $((9 - $1)) rounds >&2", 3,
      timed_and(
          R"j("Counters": {"Name": "rounds", "Pattern": "(\\d+) rounds", "Output": "stderr"})j"));
  const Finished finished = problem.tune({"--objective", "rounds"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  const std::string file = problem.stored().output();
  EXPECT_THAT(run_portune({"best", file}).out, HasSubstr("p=2"));
  EXPECT_THAT(run_portune({"export", file, "--format", "csv"}).out, HasSubstr(",rounds"));
  for (const Words& command :
       {Words{"export", file, "--format", "t4"}, Words{"explain", file},
        Words{"export", file, "--format", "header"}, Words{"report", file, "-o", file + ".html"}}) {
    const Finished other = run_portune(command);
    EXPECT_EQ(other.status, 0) << other.err;
  }
}

TEST(ProgramTuning, RefusesWhatTakesAKernel) {
  const ScriptProblem problem("", 2);
  const std::string file = problem.stored().problem();
  for (const Words& command :
       {problem.command({"--prune"}), problem.command({"--counters"}),
        problem.command({"--cold-cache"}), problem.command({"--limit-occupancy"}),
        problem.command({"--objective", "energy"}),
        Words{build_path("bin/portune"), "run", file}}) {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr("a program"));
  }
}

TEST(ProgramTuning, BenchesASuiteWithoutOpenCl) {
  ScriptProblem problem("echo time 5", 2);
  const std::string suite =
      problem.folder().write("suite.json", R"({"problems": ["script.json"]})");
  const Finished finished =
      run({"env", "OCL_ICD_VENDORS=" + problem.scratch().string(), build_path("bin/portune"),
           "bench", suite, "-o", problem.stored().output()});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(problem.stored().verdicts("p"), ElementsAre(Pair(0, "ok"), Pair(1, "ok")));
}

}  // namespace
}  // namespace portune::testing
