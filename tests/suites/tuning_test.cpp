#include "tests/suites/tuning.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <string>
#include <vector>

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::Ge;
using ::testing::SizeIs;
using ::testing::StartsWith;

auto all_pass(std::size_t count) { return AllOf(SizeIs(Ge(count)), Each(std::string("ok"))); }

/// Tunes a copy of the library in whose embedded kernel `right` is overwritten with `wrong`.
std::vector<std::string> tune_hotspot_with_bug(const std::string& right, std::string wrong) {
  std::string library = read_file(build_path("lib/portune/workloads/rodinia/hotspot.so"));
  wrong.resize(right.size(), ' ');
  library.replace(library.find(right), right.size(), wrong);
  TemporaryFolder folder;
  return tune({folder.write("hotspot.so", library), "--size", "67x45x23", "--budget", "1"});
}

TEST(TunedHotspot, SampledConfigurationsPassAtAnOddSize) {
  EXPECT_THAT(tune({"rodinia/hotspot", "--size", "131x77x11", "--strategy", "random", "--seed", "1",
                    "--budget", "10"}),
              all_pass(10));
}

TEST(TunedHotspot, OneStepTooManyFails) {
  EXPECT_THAT(tune_hotspot_with_bug("if (step < steps)", "if (step <=steps)"),
              Contains(StartsWith("wrong_result: temperature[")));
}

TEST(TunedHotspot, OneStepTooFewFails) {
  EXPECT_THAT(tune_hotspot_with_bug("if (step < steps)", "if (steps > 1)"),
              Contains(StartsWith("wrong_result: temperature[")));
}

TEST(TunedHotspot, AWrongEdgeFails) {
  EXPECT_THAT(tune_hotspot_with_bug("first_x = max(-left, 0)", "first_x = 0"),
              Contains(StartsWith("wrong_result: temperature[")));
}

TEST(TunedExamples, EveryTransposePasses) {
  EXPECT_THAT(tune({source_path("examples/transpose/transpose.json"), "--size", "tiny",
                    "--strategy", "exhaustive"}),
              all_pass(18));
}

TEST(TunedExamples, EveryReductionPassesThoughTheirPartialSumsDiffer) {
  EXPECT_THAT(tune({source_path("examples/reduction/reduction.json"), "--size", "tiny",
                    "--strategy", "exhaustive"}),
              all_pass(12));
}

}  // namespace
}  // namespace portune::testing
