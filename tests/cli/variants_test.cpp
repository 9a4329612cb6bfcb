// Parameters that define the problem, and those that can be inactive, through the commands.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

/// Everything is passed at launch, so all share a build. It is wrong unless `choice` is `right`.
constexpr const char* picky_kernel = R"(
    __kernel void run(__global int* out, int offset, int choice, int right) {
      out[get_global_id(0)] = get_global_id(0) + offset + (choice != right);
    })";

class MarkedParameters : public ::testing::Test {
 protected:
  struct Parts {
    std::string parameters;
    std::string condition = "True";
    std::string offset = "0";
    std::string choice = "0";
    std::string right = "0";
    std::string length = "8";
    std::string reference = R"("FillType": "Generator", "DataSource": "i + )" + offset + '"';
  };

  void write(const Parts& parts) {
    const auto scalar = [](const std::string& value) {
      return R"(, {"Type": "int32", "MemoryType": "Scalar", "FillValue": ")" + value + "\"}";
    };
    m_folder.write("k.cl", picky_kernel);
    m_folder.write("k.json", R"({"Sizes": [{"Name": "n", "Default": 8}],
      "ConfigurationSpace": {"TuningParameters": [)" +
                                 parts.parameters + R"(], "Conditions": [{"Expression": ")" +
                                 parts.condition + R"("}]},
      "KernelSpecification": {"Language": "OpenCL", "KernelName": "run", "KernelFile": "k.cl",
        "GlobalSize": {"X": ")" + parts.length +
                                 R"("}, "LocalSize": {"X": 1},
        "Arguments": [{"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": ")" +
                                 parts.length + "\"}" + scalar(parts.offset) +
                                 scalar(parts.choice) + scalar(parts.right) +
                                 R"(], "ReferenceArguments": [{"TargetName": "out", )" +
                                 parts.reference + "}]}}");
  }

  static std::string defining(const std::string& name, const std::string& type,
                              const std::string& values) {
    return R"({"Defining": true, "Name": ")" + name + R"(", "Type": ")" + type +
           R"(", "Values": )" + values + "},";
  }

  static std::string switched_tile(const std::string& values) {
    return counting_parameter("on", 2) +
           R"(, {"Name": "tile", "Type": "int", "ActiveWhen": "on", "Values": )" + values + "}";
  }

  [[nodiscard]] std::string out_of(const std::string& command, const Words& options = {}) const {
    const Finished finished = run_portune(Words{command, m_tuning.output()} + options);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  /// The JSON text at `pointer` in each standing.
  [[nodiscard]] Words of_each(const char* pointer) const {
    const nlohmann::json best = nlohmann::json::parse(out_of("best", {"--json"}));
    Words texts;
    for (const nlohmann::json& standing : best.at("standings")) {
      texts.push_back(standing.at(nlohmann::json::json_pointer(pointer)).dump());
    }
    return texts;
  }

  /// The values of two parameters in each result of the search.
  [[nodiscard]] Words tried(const std::string& first, const std::string& second) const {
    Words pairs;
    for (const StoredResult& result : m_tuning.searched()) {
      pairs.push_back(std::to_string(result.integer(first)) + ' ' +
                      std::to_string(result.integer(second)));
    }
    return pairs;
  }

  void tune(const Words& options = {}) const {
    const Finished finished = m_tuning.tune(options);
    ASSERT_EQ(finished.status, 0) << finished.err;
  }

  TemporaryFolder m_folder;
  Tuning m_tuning{m_folder / "k.json"};
};

TEST(FilterExample, CountsAndTunesEachWidth) {
  const Tuning tuning(source_path("examples/filter/filter.json"));
  EXPECT_EQ(run_portune({"space", tuning.problem()}).out,
            "{\"cartesian\": 1080, \"valid\": 480}\n");

  const Finished finished =
      tuning.tune({"--size", "tiny", "--json", "--set",
                   "width=3,9 group=64 per_item=1,4 unrolled=True unroll_by=3"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(tuning.searched(), SizeIs(2 * 2 * (1 + 3)));
  for (const StoredResult& result : tuning.results()) {
    EXPECT_EQ(result.verdict(), "ok");
  }
  const nlohmann::json searches = nlohmann::json::parse(finished.out).at("searches");
  EXPECT_EQ(searches.at(1).at("problem"), "filter[width=9]");
  EXPECT_EQ(searches.at(1).at("stopped_by"), "exhausted");
}

TEST_F(MarkedParameters, GiveEachValueItsOwnDataAndWinnerAndResume) {
  const auto with_widths = [&](const std::string& widths) {
    write({.parameters = defining("w", "int", widths) + counting_parameter("p", 4),
           .condition = "w != 9",
           .offset = "w",
           .choice = "p",
           .right = "w",
           .length = "n + w"});
  };
  with_widths("[2, 9, 3]");
  const Finished first = m_tuning.tune({"--size", "8,16"});
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.err, HasSubstr("w=9 is left out"));
  EXPECT_THAT(of_each("/winner/configuration/p"), ElementsAre("2", "2", "3", "3"));

  with_widths("[1, 2, 3]");
  tune({"--size", "8"});
  EXPECT_THAT(m_tuning.searched(), SizeIs(5 * 4));
  EXPECT_THAT(of_each("/defining/w"), UnorderedElementsAre("1", "2", "2", "3", "3"));
  EXPECT_THAT(out_of("best"), ::testing::ContainsRegex("\n +w +n +time_ms"));
  EXPECT_THAT(out_of("export"), HasSubstr("problem,device,n,w,p,time_ms"));
  EXPECT_THAT(out_of("export", {"--format", "header"}), HasSubstr("portune_k_w_3"));
  EXPECT_THAT(out_of("explain"), HasSubstr("k[w=3] at n=16"));

  const Finished ran =
      run_portune({"run", m_tuning.problem(), "--tuned", m_tuning.output(), "--set", "w=3"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("w=3 p=3"));
}

TEST_F(MarkedParameters, OpenEachSearchWithWhatOtherValuesFound) {
  write({.parameters = defining("w", "int", "[1, 2]") + counting_parameter("p", 60),
         .offset = "w",
         .choice = "p",
         .right = "37"});
  tune({"--set", "w=1 p=36,37"});
  tune({"--budget", "2"});
  EXPECT_THAT(tried("w", "p"), UnorderedElementsAre("1 36", "1 37", "2 0", "2 37"));
}

TEST_F(MarkedParameters, TakeEveryTypeAndNameTheirDataFiles) {
  write({.parameters = defining("gain", "float", "[0.5, 2]") + defining("flip", "bool", "[true]") +
                       defining("mode", "string", R"(["a,b", "c", "unused"])") +
                       counting_parameter("p", 2),
         .offset = "int(2 * gain) + flip + len(mode)",
         .length = "1",
         .reference = R"("FillType": "BinaryRaw", "DataSource": "{mode}_{gain}.bin")"});
  for (const auto& [name, value] :
       {std::pair{"a,b_0.5", '\5'}, {"a,b_2.0", '\10'}, {"c_0.5", '\3'}, {"c_2.0", '\6'}}) {
    m_folder.write(std::string(name) + ".bin", std::string{value, 0, 0, 0});
  }
  EXPECT_THAT(m_tuning.tune().err, HasSubstr("unused_0.5.bin"));
  tune({"--set", "mode=a,b,c"});
  EXPECT_THAT(of_each("/counts/ok"), ::testing::AllOf(SizeIs(4), Each("2")));
  EXPECT_EQ(of_each("/defining").front(), R"({"flip":true,"gain":0.5,"mode":"a,b"})");
}

TEST_F(MarkedParameters, AreSelectedByWholeValuesAndGoStaleTogether) {
  write({.parameters = defining("w", "int", "[1, 10]") + counting_parameter("p", 1)});
  tune();
  EXPECT_THAT(out_of("best", {"--problem", "w=1"}), Not(HasSubstr("w=10")));

  m_folder.write("k.cl", std::string(picky_kernel) + "// An edit.");
  tune({"--set", "w=10"});
  EXPECT_THAT(of_each("/defining/w"), ElementsAre("10"));
}

TEST_F(MarkedParameters, AreWorkloadsOfTheirOwnInANight) {
  write({.parameters = defining("w", "int", "[1, 2]") + counting_parameter("p", 1), .offset = "w"});
  const Finished night =
      run_portune({"bench", m_folder.path(), "-o", m_tuning.output(), "--budget", "1"});
  ASSERT_EQ(night.status, 0) << night.err;
  EXPECT_THAT(of_each("/problem"), ElementsAre("\"k[w=1]\"", "\"k[w=2]\""));
}

TEST_F(MarkedParameters, AreRefusedWithTheirPlaceWhenMisused) {
  for (const auto& [keys, message] :
       {std::pair{R"("Defining": "yes")", "TuningParameters[0].Defining: expected true or false"},
        {R"("Defining": true, "ActiveWhen": "p")", "is always active"},
        {R"("ActiveWhen": "q")", "TuningParameters[0].ActiveWhen"},
        {R"("ActiveWhen": "w")", "depends on itself"},
        {R"("Defininng": true)", "did you mean 'Defining'"}}) {
    write({.parameters =
               R"({"Name": "w", "Type": "int", "Values": [1], )" + std::string(keys) + "}"});
    const Finished finished = run_portune({"space", m_tuning.problem()});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
}

TEST_F(MarkedParameters, KeepTheirRestingResultsAndAreNarrowedOnlyWhereActive) {
  write({.parameters = switched_tile("[4, 8]"), .choice = "on"});
  tune({"--set", "tile=8"});
  EXPECT_THAT(tried("on", "tile"), UnorderedElementsAre("0 4", "1 8"));

  write({.parameters = switched_tile("[2, 4, 8]"), .choice = "on"});
  tune();
  EXPECT_THAT(tried("on", "tile"), UnorderedElementsAre("0 4", "1 8", "1 4", "1 2"));
  EXPECT_THAT(out_of("best"), HasSubstr("on=0\n  inactive   tile\n"));
  EXPECT_THAT(of_each("/winner/inactive"), ElementsAre("[\"tile\"]"));
  EXPECT_THAT(m_tuning.tune({"--set", "on=0 tile=8"}).out,
              ::testing::AllOf(HasSubstr("on=0\n  ok"), Not(HasSubstr("tile"))));
}

TEST_F(MarkedParameters, AreLeftOutOfANightsTextAndItsReportWhereInactive) {
  write({.parameters = switched_tile("[4, 8]"), .choice = "on"});
  const Words bench = {"env",
                       "POCL_DEVICES=basic pthread",
                       build_path("bin/portune"),
                       "bench",
                       m_folder.write("suite.json", R"({"problems": ["k.json"]})"),
                       "-o",
                       m_tuning.output()};

  EXPECT_THAT(run(bench).out, HasSubstr("best single configuration: on=0\n"));
  EXPECT_EQ(nlohmann::json::parse(
                run(bench + Words{"--json"}).out)["portability"][0]["best_single"]["inactive"]
                .dump(),
            R"(["tile"])");
  std::ignore = out_of("report", {"-o", m_folder / "night.html"});
  EXPECT_THAT(read_file(m_folder / "night.html"),
              ::testing::AllOf(HasSubstr("inactive: tile"), Not(HasSubstr("<span>tile=4"))));
}

TEST_F(MarkedParameters, AreTriedAgainAtANewRestingValueAfterAFailure) {
  write({.parameters = switched_tile("[4, 8]"), .choice = "tile", .right = "8"});
  tune();
  write({.parameters = switched_tile("[8, 4]"), .choice = "tile", .right = "8"});
  tune();
  EXPECT_THAT(tried("on", "tile"), UnorderedElementsAre("0 4", "1 4", "1 8", "0 8"));
}

}  // namespace
}  // namespace portune::testing
