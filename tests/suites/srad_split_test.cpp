#include <gmock/gmock.h>

#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// A configuration is group_x, group_y, cells_x, cells_y, vector_width, stored_planes and fuse_sums.
TEST(SradSplit, PartsWithDifferentPassesShareTheirHalosAndSums) {
  constexpr BufferId image = 0;
  const LoadedWorkload srad("rodinia/srad", "37x44x5");
  const Values stock{256, 1, 1, 1, 1, 5, false};
  const worker::HostData actual =
      srad.run_split({{{0, 20}, stock}, {{20, 21}, stock}, {{21, 37}, {4, 3, 2, 3, 2, 0, true}}});
  EXPECT_THAT(elements_of<float>(actual[image]),
              Pointwise(FloatNear(7e-4F), elements_of<float>(srad.expected()[image])));
}

}  // namespace
}  // namespace portune::testing
