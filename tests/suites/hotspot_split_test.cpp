#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr BufferId temperature = 1;

void expect_split_to_match(const std::string& size, const std::vector<Part>& parts) {
  const LoadedWorkload hotspot("rodinia/hotspot", size);
  EXPECT_THAT(elements_of<float>(hotspot.run_split(parts)[temperature]),
              Pointwise(FloatNear(1e-3F), elements_of<float>(hotspot.expected()[temperature])));
}

// A configuration is group_x, group_y, cells_x, cells_y, vector_width, fused_steps, local_tiles,
// local_power and unroll_steps.
TEST(HotspotSplit, TwoPartsWithDifferentTilesMatchTheReference) {
  expect_split_to_match("67x45x11", {{{0, 30}, {16, 16, 1, 1, 1, 3, 1, true, false}},
                                     {{30, 67}, {12, 6, 2, 3, 1, 3, 2, false, true}}});
}

TEST(HotspotSplit, AHaloReachesAcrossANarrowPart) {
  expect_split_to_match("67x45x19", {{{0, 41}, {32, 8, 1, 4, 1, 8, 1, false, false}},
                                     {{41, 43}, {20, 16, 2, 2, 1, 8, 2, true, false}},
                                     {{43, 67}, {32, 8, 1, 4, 1, 8, 1, false, false}}});
}

TEST(HotspotSplit, ThePartsMayUseDifferentKernels) {
  expect_split_to_match("33x22x5", {{{0, 13}, {16, 16, 1, 1, 1, 1, 1, true, false}},
                                    {{13, 33}, {12, 3, 2, 2, 2, 1, 0, false, false}}});
}

TEST(HotspotSplit, ThePartsMustFuseTheSameNumberOfSteps) {
  const LoadedWorkload hotspot("rodinia/hotspot", "32x32x2");
  EXPECT_THROW(std::ignore = hotspot.run_split({{{0, 16}, {16, 16, 1, 1, 1, 2, 1, true, false}},
                                                {{16, 32}, {16, 16, 1, 1, 1, 3, 1, true, false}}}),
               InputError);
}

}  // namespace
}  // namespace portune::testing
