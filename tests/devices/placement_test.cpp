// Which devices and cores a job uses, and when, as the mock driver sees it.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <thread>

#include "core/support/text.hpp"
#include "core/support/time.hpp"
#include "devices/topology.hpp"
#include "tests/devices/mock_card.hpp"
#include "tests/devices/mock_icd.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::StartsWith;

/// Starts a rank for each mask.
Words masked_ranks(const std::string& masks, const char* variable = "CUDA_VISIBLE_DEVICES") {
  const auto ranks = static_cast<int>(split(masks, ' ').size());
  const std::string script =
      fmt::format(R"(masks=({}); {}=${{masks[OMPI_COMM_WORLD_RANK]}} exec "$@")", masks, variable);
  return mpirun(ranks, {"bash", "-c", script, "rank"});
}

json list_devices(const Words& launcher) {
  const Finished finished = run(launcher + Words{build_path("bin/portune"), "devices", "--json"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  return json::parse(finished.out)["devices"];
}

json column(const json& devices, const char* key) {
  json values;
  for (const json& device : devices) {
    values.push_back(device[key]);
  }
  return values;
}

/// A problem whose parameter `macro` steers the mock, beside `count` values of the launch-time `p`.
ProblemSketch with_quirks(const char* macro, const std::vector<Quirk>& quirks, int count = 1) {
  json values;
  for (const Quirk quirk : quirks) {
    values.push_back(quirk);
  }
  ProblemSketch sketch{.references = R"({"TargetName": "out", "FillType": "Generator",
                                         "DataSource": "i"})"};
  sketch.kernel += fmt::format("\nenum {{ quirk = {} }};", macro);
  sketch.parameters = fmt::format(R"({{"Name": "{}", "Type": "int", "Values": {}}}, {})", macro,
                                  values.dump(), counting_parameter("p", count));
  return sketch;
}

/// A tuning run on the mock driver.
class Watched : public Tuning {
 public:
  Watched(const std::string& platforms, const ProblemSketch& sketch)
      : Tuning(sketch),
        m_log(folder().write("log", "")),
        m_environment(mock_driver(platforms) + Words{"MOCK_LOG=" + m_log.string()}) {}

  [[nodiscard]] const Words& environment() const { return m_environment; }

  void succeed(const Words& options = {}, const Words& launcher = {}) {
    const Finished finished = tune(options, m_environment + launcher);
    EXPECT_EQ(finished.status, 0) << finished.err;
  }

  [[nodiscard]] Words events() const {
    const std::string log = read_file(m_log);
    const std::vector<std::string_view> lines = split(log, '\n');
    return {lines.begin(), lines.end()};
  }

  /// Where kernels ran. The test fails if two ran in one place at once.
  [[nodiscard]] std::set<std::string> places() const {
    std::set<std::string> seen;
    std::set<std::string> busy;
    for (const std::string& event : events()) {
      const std::string place = event.substr(event.find(' ') + 1);
      if (event.starts_with("begin")) {
        EXPECT_TRUE(busy.insert(place).second) << "two launches at once: " << place;
        seen.insert(place);
      } else if (event.starts_with("end")) {
        busy.erase(place);
      }
    }
    return seen;
  }

  [[nodiscard]] Words verdicts_by(const std::string& parameter) const {
    Words ordered;
    for (const auto& [value, verdict] : verdicts(parameter)) {
      ordered.push_back(verdict);
    }
    return ordered;
  }

 private:
  std::filesystem::path m_log;
  Words m_environment;
};

ProblemSketch points(int count) { return {.parameters = counting_parameter("p", count)}; }

class EachWayToNameACard : public ::testing::TestWithParam<std::string> {};

TEST_P(EachWayToNameACard, TellsRanksGpuZerosApartAndListsASharedCardOnce) {
  const char* variable = GetParam() == "amd" ? "ROCR_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
  const json devices = list_devices(mock_driver(GetParam()) + masked_ranks("0 1 1,0", variable));

  EXPECT_EQ(column(devices, "seen_by"), json::parse("[[0, 2], [1, 2]]"));
  if (GetParam() != "none") {
    EXPECT_EQ(column(devices, "bus_address"), json({"0000:10:00.0", "0000:11:00.0"}));
  }
}

INSTANTIATE_TEST_SUITE_P(Cards, EachWayToNameACard,
                         ::testing::Values("uuid", "bus", "nvidia", "amd", "none"),
                         [](const auto& scheme) { return scheme.param; });

TEST(Cards, AHostWithoutDevicesIsToldWhatToInstall) {
  const Finished finished = run(
      mock_driver("uuid") + Words{"CUDA_VISIBLE_DEVICES=", build_path("bin/portune"), "devices"});

  EXPECT_GT(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("no OpenCL device was found"));
}

TEST(Cards, OfOneClassShareASearchAndNoneOutsideTheMasksIsUsed) {
  Watched tuning("uuid", points(24));
  tuning.succeed({}, masked_ranks("1 0 1"));

  EXPECT_THAT(tuning.places(), ElementsAre("card 0", "card 1"));
  EXPECT_THAT(tuning.searched(), SizeIs(24));
  EXPECT_THAT(tuning.verdicts("p"), SizeIs(24));
}

TEST(Cards, OfTwoClassesGetASearchAndAWinnerEach) {
  Watched tuning("uuid", points(3));
  tuning.succeed({}, masked_ranks("0 2"));

  const json standings =
      json::parse(run_portune({"best", tuning.output(), "--json"}).out)["standings"];
  EXPECT_THAT(column(standings, "device"),
              ::testing::UnorderedElementsAre("Mock Small", "Mock Large"));
  EXPECT_EQ(column(standings, "confirmed"), json({true, true}));
  EXPECT_THAT(tuning.searched(), SizeIs(6));
}

TEST(Cards, OneThatTwoPlatformsShowRunsOneKernelAtATime) {
  Watched tuning("uuid,bus", points(8));
  tuning.succeed({}, masked_ranks("1 1"));

  EXPECT_THAT(tuning.places(), ElementsAre("card 1"));
  EXPECT_THAT(tuning.searched(), SizeIs(16));
}

TEST(Cards, LaunchTimeParametersShareOneBuildWhichTheExecutorLoads) {
  Watched tuning("uuid", points(6));
  tuning.succeed({}, {"CUDA_VISIBLE_DEVICES=0"});

  EXPECT_EQ(std::ranges::count(tuning.events(), "compiled"), 1);
  EXPECT_THAT(tuning.verdicts_by("p"), AllOf(SizeIs(6), ::testing::Each("ok")));
}

TEST(Drivers, ACompilerThatCrashesExitsOrHangsCostsOneConfiguration) {
  // The limit holds for portune's own kernels too, so let those reach the cache first.
  Watched tuning(
      "cpu", with_quirks("MOCK_BUILD", {Quirk::none, Quirk::crashes, Quirk::exits, Quirk::stalls}));
  const Words cache = {"POCL_CACHE_DIR=" + (tuning.folder() / "cache").string()};
  tuning.succeed({"--budget", "1"}, cache);
  tuning.succeed({"--compile-timeout", "5s"}, cache);

  EXPECT_THAT(tuning.verdicts_by("MOCK_BUILD"),
              ElementsAre("ok", "compile_failed: the compiler crashed the process (SIGABRT)",
                          AllOf(StartsWith("compile_failed"), HasSubstr("the driver gives up")),
                          "timeout: the compiler took longer than 5 s"));
}

TEST(Drivers, ABuildThatFailsWithoutAnErrorIsTriedAgain) {
  Watched tuning("cpu", with_quirks("MOCK_BUILD", {Quirk::stumbles}));
  tuning.succeed();

  EXPECT_THAT(tuning.verdicts_by("MOCK_BUILD"), ElementsAre("ok"));
  EXPECT_GT(std::ranges::count(tuning.events(), "compiled"), 1);
}

TEST(Drivers, OneThatEndsTheProcessInALaunchCostsOneConfiguration) {
  Watched tuning("cpu", with_quirks("MOCK_LAUNCH", {Quirk::exits, Quirk::none}));
  tuning.succeed();

  EXPECT_THAT(tuning.verdicts_by("MOCK_LAUNCH"),
              ElementsAre("ok", AllOf(StartsWith("runtime_failed"),
                                      HasSubstr("exit status 0: the driver gives up"))));
}

/// The user and system time of all the process's threads.
Seconds processor_time(const std::string& pid) {
  const std::string status = read_file("/proc/" + pid + "/stat");
  const std::vector<std::string_view> fields = split(status, ' ');
  const double ticks =
      parse_number<double>(fields.at(13)).value() + parse_number<double>(fields.at(14)).value();
  return Seconds(ticks / static_cast<double>(sysconf(_SC_CLK_TCK)));
}

TEST(Ranks, DoNotSpinWhileTheyWait) {
  Watched tuning("cpu", with_quirks("MOCK_BUILD", {Quirk::stalls}));
  const std::string pids = tuning.folder() / "pid";
  Process job(tuning.command(
      {},
      tuning.environment() +
          mpirun(2, {"sh", "-c", R"(printf $$ > "$0$OMPI_COMM_WORLD_RANK"; exec "$@")", pids})));
  while (std::ranges::count(tuning.events(), "stalling") == 0) {
    std::this_thread::sleep_for(Milliseconds(50));
  }
  const auto used = [&] {
    return processor_time(read_file(pids + "0")) + processor_time(read_file(pids + "1"));
  };

  constexpr Seconds watched{2};
  const Seconds before = used();
  std::this_thread::sleep_for(watched);

  EXPECT_LT((used() - before) / watched, 0.1);
  kill(job.pid(), SIGTERM);
  job.wait();
}

class Cpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (m_cores.size() < 2) {
      GTEST_SKIP() << "this needs two cores";
    }
  }

  /// Where a CPU device's kernels run under this launcher.
  static std::set<std::string> places_under(const Words& launcher) {
    Watched tuning("cpu", points(1));
    tuning.succeed({"--set", "p=0"}, launcher);
    return tuning.places();
  }

  static std::string place(const devices::Cores& cores) {
    return fmt::format("{} threads on cores {}", cores.size(), devices::to_text(cores));
  }

  devices::Cores m_cores = devices::Topology().cores_of(getpid());
  Words m_on_last_core = {"taskset", "-c", std::to_string(m_cores.back())};
};

TEST_F(Cpu, GetsEveryGrantedCoreDespiteMpirunsDefaultBinding) {
  EXPECT_THAT(places_under(mpirun(1)), ElementsAre(place(m_cores)));
  EXPECT_THAT(places_under(mpirun(2)), ElementsAre(place(m_cores)));
}

TEST_F(Cpu, StaysInsideATasksetWhereverThatStands) {
  for (const Words& launcher :
       {m_on_last_core, m_on_last_core + mpirun(2), mpirun(2, m_on_last_core)}) {
    EXPECT_THAT(places_under(launcher), ElementsAre(place({m_cores.back()})))
        << ::testing::PrintToString(launcher);
  }
}

TEST_F(Cpu, KeepsToABindingThatTheUserChose) {
  for (const Words& binding : {Words{"--bind-to", "core"}, Words{"--cpu-set", "1"}}) {
    std::istringstream shown(
        run(mpirun(1, binding) + Words{"grep", "Cpus_allowed_list", "/proc/self/status"}).out);
    std::string mask;
    shown >> mask >> mask;

    EXPECT_THAT(places_under(mpirun(1, binding)),
                ElementsAre(::testing::EndsWith("on cores " + mask)));
  }
}

TEST_F(Cpu, PartsOnTwoRanksShareOneSearch) {
  Watched tuning("cpu", points(24));
  tuning.succeed({"--cpu-parts", "1,1"}, mpirun(2));

  EXPECT_THAT(tuning.places(), ElementsAre(StartsWith("1 threads"), StartsWith("1 threads")));
  EXPECT_THAT(tuning.searched(), SizeIs(24));
  EXPECT_THAT(tuning.verdicts("p"), SizeIs(24));
}

TEST_F(Cpu, CompilersStandStillWhileItIsTimed) {
  Watched tuning("cpu", with_quirks("MOCK_BUILD", {Quirk::none, Quirk::dawdles}, 3));
  tuning.succeed({"--strategy", "exhaustive", "--compilers", "2"});

  const Words events = tuning.events();
  ASSERT_THAT(events, Contains("dawdling"));
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i].starts_with("begin")) {
      EXPECT_THAT(events.at(i + 1), StartsWith("end"));
    }
  }
}

}  // namespace
}  // namespace portune::testing
