// What a program's processes get, and that nothing of them is left.

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <set>
#include <thread>

#include "core/support/time.hpp"
#include "devices/program_devices.hpp"
#include "tests/worker/program/script_problem.hpp"

namespace portune::testing {
namespace {

using ::testing::HasSubstr;

/// Leaves the process group, the session and its parent behind, and then hangs.
constexpr const char* hanging_script = R"(
    [ $1 = 0 ] && echo time 5 && exit
    (setsid sh -c 'echo $$ > "$0/draft"; mv "$0/draft" "$0/escapee"; exec sleep 1000' "$2" &)
    mkdir locked; touch locked/file; chmod 500 locked
    sleep 1000)";

/// A launcher under which a locked folder stops root too.
Words as_ordinary_user() {
  return getuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{};
}

bool comes_true(const std::function<bool()>& condition) {
  for (const Stopwatch watch; !condition();) {
    if (watch.elapsed() > Seconds(60)) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void expect_nothing_left(ScriptProblem& problem) {
  const int escapee = std::stoi(read_file(problem.folder() / "escapee"));
  // A zombie has no command line.
  EXPECT_TRUE(comes_true(
      [&] { return std::ifstream(fmt::format("/proc/{}/cmdline", escapee)).get() == EOF; }));
  EXPECT_TRUE(comes_true([&] { return std::filesystem::is_empty(problem.scratch()); }));
}

TEST(ProgramIsolation, ARunsTimeoutLeavesNothing) {
  ScriptProblem problem(hanging_script, 2);
  ASSERT_EQ(problem.tune({"--timeout", "1s"}, as_ordinary_user()).status, 0);
  expect_nothing_left(problem);
}

TEST(ProgramIsolation, ABuildsTimeoutLeavesNothing) {
  ScriptProblem problem(hanging_script, 2);
  problem.rewrite(counting_parameter("p", 2),
                  fmt::format(R"("Files": "run.sh", "Build": ["./run.sh", "@{{p}}", "{}"],
                                 "Run": ["true"])",
                              problem.folder().path().string()));
  ASSERT_EQ(problem.tune({"--compile-timeout", "1s"}, as_ordinary_user()).status, 0);
  EXPECT_THAT(problem.stored().verdicts("p").at(1), HasSubstr("timeout: the compiler"));
  expect_nothing_left(problem);
}

TEST(ProgramIsolation, ARankThatIsStoppedOrKilledLeavesNothing) {
  for (const int signal : {SIGINT, SIGKILL}) {
    ScriptProblem problem(hanging_script, 2);
    Process portune(problem.command({"--timeout", "1000s"}, as_ordinary_user()));
    ASSERT_TRUE(comes_true([&] { return std::filesystem::exists(problem.folder() / "escapee"); }));
    kill(portune.pid(), signal);
    portune.wait();
    expect_nothing_left(problem);
  }
}

TEST(ProgramIsolation, RanksShareTheSearchAndEachRunHasItsOwnCore) {
  if (std::thread::hardware_concurrency() < 2) {
    GTEST_SKIP() << "it takes two cores";
  }
  ScriptProblem problem(R"(
      core=$(taskset -cp $$ | sed 's/.* //')
      mkdir "$2/core$core" || exit 1
      env | grep -E '^(OMPI_COMM|OMPI_MCA|PMIX_|SLURM_)' && exit 2
      cat
      echo $OMP_NUM_THREADS; echo core $core; echo time $((1 + $1))
      rmdir "$2/core$core")",
                        40, printed_time + std::string(R"j(, "Check": {"Reference": "right"},
                            "Counters": {"Name": "core", "Pattern": "core (.*)"})j"));
  problem.folder().write("right", "1");
  const Finished finished = problem.tune({"--cpu-parts", "1,1"}, Words{"SLURM_X=1"} + mpirun(2));
  ASSERT_EQ(finished.status, 0) << finished.err;
  std::set<std::string> cores;
  for (const StoredResult& result : problem.stored().searched()) {
    ASSERT_EQ(result.verdict(), "ok");
    EXPECT_EQ(value_of(result.measurement.counters, "core"), std::stod(result.device.cores));
    cores.insert(result.device.cores);
  }
  EXPECT_EQ(cores.size(), 2);
}

TEST(ProgramIsolation, NoPartOfABuildRunsWhileAProgramIsTimed) {
  ScriptProblem problem(R"(
      sleep 0.1; before=$(wc -l < "$2/beats"); sleep 0.1
      [ $before = $(wc -l < "$2/beats") ] && touch "$2/timed")",
                        2);
  // One build lasts until the other has been timed, in a session of its own.
  problem.folder().write("build.sh", R"(cd "$2"
      [ $1 = 0 ] && until [ -e beats ]; do sleep 0.01; done && exit
      setsid -w sh -c 'until [ -e timed ]; do echo >> beats; sleep 0.01; done')");
  problem.rewrite(counting_parameter("p", 2),
                  fmt::format(R"("Files": ["run.sh", "build.sh"], "Check": [],
                                 "Build": ["sh", "build.sh", "@{{p}}", "{0}"],
                                 "Run": ["./run.sh", "@{{p}}", "{0}"])",
                              problem.folder().path().string()));
  ASSERT_EQ(problem.tune({"--compilers", "2", "--compile-timeout", "20s"}).status, 0);
  EXPECT_EQ(problem.stored().verdicts("p").at(0), "ok");
}

TEST(ProgramIsolation, EachHipCardIsTheOnlyOneThatItsRunsSee) {
  const ScriptProblem problem("echo time 5 card $HIP_VISIBLE_DEVICES", 20,
                              printed_time + std::string(R"j(, "Device": "HIP",
                                  "Counters": {"Name": "card", "Pattern": "card (.*)"})j"));
  const Finished finished = problem.tune(
      {}, {"LD_LIBRARY_PATH=" + build_path("tests/mock-hip").string(), "HIP_VISIBLE_DEVICES=7,4"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  for (const StoredResult& result : problem.stored().results()) {
    EXPECT_EQ(value_of(result.measurement.counters, "card"),
              result.device.address == "0000:c0:00.0" ? 7 : 4);
  }
}

TEST(ProgramIsolation, HipIsLoadedOnlyForAProgramThatAsksForIt) {
  TemporaryFolder folder;
  const std::filesystem::path mark = folder / "asked";
  const Words launcher{"LD_LIBRARY_PATH=" + build_path("tests/mock-hip").string(),
                       "MOCK_HIP_MARK=" + mark.string()};

  ASSERT_EQ(ScriptProblem("echo time 5", 1, printed_time).tune({}, launcher).status, 0);
  EXPECT_FALSE(std::filesystem::exists(mark));

  const ScriptProblem on_hip("echo time 5", 1, printed_time + std::string(R"(, "Device": "HIP")"));
  ASSERT_EQ(on_hip.tune({}, launcher + mpirun(2)).status, 0);
  EXPECT_TRUE(std::filesystem::exists(mark));
}

TEST(ProgramDevices, ACudaCardIsNamedByItsUuid) {
  const DeviceInfo kernels{.device_class = {.kind = DeviceKind::gpu, .backend = "cuda"},
                           .address = "00112233445566778899aabbccddeeff"};
  const DeviceInfo card = devices::cuda_cards({&kernels, 1}).back();
  EXPECT_TRUE(card.runs_programs());
  EXPECT_EQ(devices::variables_for(card).at("CUDA_VISIBLE_DEVICES"),
            "GPU-00112233-4455-6677-8899-aabbccddeeff");
}

}  // namespace
}  // namespace portune::testing
