#include "tests/suites/tuning.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <string>

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::SizeIs;

auto all_pass(std::size_t count) { return AllOf(SizeIs(Ge(count)), Each(std::string("ok"))); }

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
