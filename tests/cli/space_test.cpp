#include <gmock/gmock.h>

#include <map>

#include "tests/support/process.hpp"

namespace portune::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string problem_with(const std::string& condition) {
  return R"({"Sizes": [{"Name": "n", "Default": 12}], "ConfigurationSpace": {
    "TuningParameters": [{"Name": "p", "Type": "int", "Values": "[i + 1 for i in range(n)]"}],
    "Conditions": [{
  "Expression" : ")" +
         condition + R"("}]}})";
}

TEST(SpaceCommand, PrintsTheSameCountsWithAndWithoutJson) {
  TemporaryFolder folder;
  const std::string path = folder.write("divisors.json", problem_with("n % p == 0"));

  EXPECT_EQ(run_portune({"space", path}).out, "{\"cartesian\": 12, \"valid\": 6}\n");
  EXPECT_EQ(run_portune({"space", path, "--json", "--size", "n=7"}).out,
            "{\"cartesian\": 7, \"valid\": 2}\n");
}

TEST(SpaceCommand, NamesTheFileInEveryError) {
  TemporaryFolder folder;
  for (const std::string path : {folder.write("syntax.json", problem_with("p <")),
                                 folder.write("evaluation.json", problem_with("p < 'a'")),
                                 folder / "absent.json", folder.path()}) {
    const Finished finished = run_portune({"space", path});

    EXPECT_EQ(finished.status, 2);
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, StartsWith("portune: " + path + ": "));
  }
}

TEST(SpaceCommand, CountsEveryPublicProblem) {
  const std::filesystem::path folder = public_data_path("formats/t1");
  if (!std::filesystem::exists(folder)) {
    GTEST_SKIP() << "no public data at " << folder;
  }
  std::map<std::string, std::string> counts;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const Finished finished = run_portune({"space", entry.path()});
    EXPECT_EQ(finished.status, 0) << finished.err;
    counts[entry.path().stem()] = finished.out;
  }

  EXPECT_THAT(counts["hub_convolution_milo"], HasSubstr(R"(10240, "valid": 4362})"));
  EXPECT_THAT(counts["hub_dedispersion_milo"], HasSubstr(R"(22272, "valid": 11130})"));
  EXPECT_THAT(counts["hub_gemm_milo"], HasSubstr(R"(663552, "valid": 116928})"));
  EXPECT_THAT(counts["hub_hotspot_milo"], HasSubstr(R"(4440000, "valid": 82984})"));
  EXPECT_THAT(counts["ktt_ClTuneGemm"], HasSubstr(R"(26244, "valid": 5788})"));
  EXPECT_THAT(counts["ktt_CoulombSum3d"], HasSubstr(R"(672, "valid": 210})"));
  EXPECT_THAT(counts["bat_MD-CAFF"], HasSubstr(R"(60, "valid": 60})"));
}

}  // namespace
}  // namespace portune::testing
