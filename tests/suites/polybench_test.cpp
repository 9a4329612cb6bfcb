#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "core/support/environment.hpp"
#include "tests/suites/tuning.hpp"
#include "tests/support/files.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::SizeIs;
using ::testing::StartsWith;

/// A kernel, and a slip that a transformation of it could make.
struct PolybenchCase {
  std::string kernel;
  std::string file;
  std::string right;
  std::string wrong;
};

class Polybench : public ::testing::TestWithParam<PolybenchCase> {};

// The tiny sizes are prime, so no tile, block or vector divides them.
TEST_P(Polybench, SeededConfigurationsAgreeWithThePlainNest) {
  const int budget = 2 + std::stoi(environment_variable("PORTUNE_SAMPLE").value_or("1"));
  EXPECT_THAT(
      tune({"polybench/" + GetParam().kernel, "--size", "tiny", "--strategy", "random", "--budget",
            std::to_string(budget), "--seed", environment_variable("PORTUNE_SEED").value_or("0")}),
      AllOf(SizeIs(budget), Each("ok")));
}

TEST_P(Polybench, ABrokenVersionFails) {
  const auto& [kernel, file, right, wrong] = GetParam();
  TemporaryFolder suite;
  std::filesystem::copy(source_path("suites/polybench"), suite.path(),
                        std::filesystem::copy_options::recursive);
  std::string source = read_file(suite / file);
  ASSERT_THAT(source, ::testing::HasSubstr(right));
  suite.write(file, source.replace(source.find(right), right.size(), wrong));

  EXPECT_THAT(tune({suite / (kernel + ".json"), "--size", "tiny", "--budget", "1"}),
              ElementsAre(StartsWith("wrong_result")));
}

INSTANTIATE_TEST_SUITE_P(
    Kernels, Polybench,
    ::testing::Values(
        // Writes past the diagonal.
        PolybenchCase{"syr2k", "common/product.h", "? i + 1 :", "? i + 2 :"},
        // Reads a panel of an earlier tile.
        PolybenchCase{"3mm", "common/packing.h", " && panels->ks.first == ks.first", ""},
        // Its tiles stand still, and so read their neighbours' rows from another step.
        PolybenchCase{"heat-3d", "heat-3d/tuned.c", "slid(tile[j], t - steps.first)",
                      "slid(tile[j], 0)"},
        // Eliminates with l before that is known.
        PolybenchCase{"lu", "lu/tuned.c",
                      "solve_for_l(rest, done);\n    eliminate(rest, rest, done);",
                      "eliminate(rest, rest, done);\n    solve_for_l(rest, done);"},
        // Leaves one observation as it was.
        PolybenchCase{"covariance", "covariance/tuned.c", "data[k][j] -= mean[j];",
                      "data[k][j] -= k > 0 ? mean[j] : 0;"},
        // Interchanges two loops that must keep their order.
        PolybenchCase{"floyd-warshall", "floyd-warshall/tuned.c",
                      "for (long k = ks.first; k < ks.end; ++k) {\n"
                      "    for (long i = ks.first; i < ks.end; ++i) {",
                      "for (long i = ks.first; i < ks.end; ++i) {\n"
                      "    for (long k = ks.first; k < ks.end; ++k) {"}),
    [](const ::testing::TestParamInfo<PolybenchCase>& test) {
      std::string name = test.param.kernel;
      std::ranges::replace(name, '-', '_');
      return name;
    });

}  // namespace
}  // namespace portune::testing
