#include <gmock/gmock.h>

#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// A configuration is group_x, group_y, cells_x, cells_y, cells_z, vector_width, unrolled_layers and
// fused_steps.
TEST(Hotspot3DSplit, PartsMatchTheReferenceWithAndWithoutFusing) {
  constexpr BufferId temperature = 1;
  const LoadedWorkload hotspot("rodinia/hotspot3D", "37x44x7x5");
  const auto expect_match = [&](const Values& outer, const Values& inner) {
    const worker::HostData actual =
        hotspot.run_split({{{0, 20}, outer}, {{20, 22}, inner}, {{22, 37}, outer}});
    EXPECT_THAT(elements_of<float>(actual[temperature]),
                Pointwise(FloatNear(2e-4F), elements_of<float>(hotspot.expected()[temperature])));
  };
  expect_match({64, 4, 1, 1, 0, 1, 1, 1}, {8, 2, 1, 3, 2, 4, 1, 1});
  expect_match({16, 16, 1, 1, 0, 1, 1, 4}, {16, 16, 1, 1, 0, 1, 1, 4});
}

}  // namespace
}  // namespace portune::testing
