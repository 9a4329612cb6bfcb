#include <gmock/gmock.h>

#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// A configuration is vector_width, vectors_per_item, teams, whole_warps, local_boxes,
// unroll_others and base_two.
TEST(LavaMdSplit, ASlabSeesTheLayersOnBothSides) {
  constexpr BufferId effects = 2;
  const LoadedWorkload lava("rodinia/lavaMD", "3x2x5x13");
  const Values plain{1, 1, 1, true, true, 1, false};
  EXPECT_THAT(elements_of<float>(lava.run_split({{{0, 2}, plain},
                                                 {{2, 3}, {2, 1, 2, false, false, 1, false}},
                                                 {{3, 5}, plain}})[effects]),
              Pointwise(FloatNear(1e-3F), elements_of<float>(lava.expected()[effects])));
}

}  // namespace
}  // namespace portune::testing
