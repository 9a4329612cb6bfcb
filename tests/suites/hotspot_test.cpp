#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/space/space.hpp"
#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr BufferId temperature = 1;

/// One step of the reference on 2 x 3 cells.
std::vector<float> after_one_step(std::vector<float> watts, std::vector<float> degrees) {
  const auto host = [](std::vector<float>& cells) {
    return HostBuffer(std::as_writable_bytes(std::span(cells)));
  };
  std::vector<float> scratch(degrees.size());
  LoadedWorkload("rodinia/hotspot", "2x3x1")
      .workload()
      .reference(std::vector{host(watts), host(degrees), host(scratch)});
  return degrees;
}

void expect_split_to_match(const std::string& size, const std::vector<Part>& parts) {
  const LoadedWorkload hotspot("rodinia/hotspot", size);
  EXPECT_THAT(elements_of<float>(hotspot.run_split(parts)[temperature]),
              Pointwise(FloatNear(1e-3F), elements_of<float>(hotspot.expected()[temperature])));
}

// On Rodinia's 1024 x 1024 chip, dt/C = 1.365333, Rx = Ry = 10 and Rz = 20480. The air is at 80.
TEST(Hotspot, ReferenceSpreadsAHotCornerToItsTwoNeighboursAndTheAir) {
  EXPECT_THAT(after_one_step({0, 0, 0, 0, 0, 0}, {180, 80, 80, 80, 80, 80}),
              Pointwise(FloatNear(1e-4F), {152.68667F, 93.65333F, 80.F, 93.65333F, 80.F, 80.F}));
}

TEST(Hotspot, ReferenceWarmsOnlyThePoweredCell) {
  EXPECT_THAT(after_one_step({0, 0, 0, 0, 0, 3}, {80, 80, 80, 80, 80, 80}),
              Pointwise(FloatNear(1e-4F), {80.F, 80.F, 80.F, 80.F, 80.F, 84.096F}));
}

TEST(Hotspot, HasALargeSpaceThatHoldsTheDefault) {
  const Space space(LoadedWorkload("rodinia/hotspot", "tiny").space());
  Values defaults;
  for (const Parameter& parameter : space.parameters()) {
    defaults.push_back(parameter.default_value.value());
  }
  EXPECT_GT(space.size(), 20'000U);
  EXPECT_TRUE(space.find(defaults));
}

TEST(Hotspot, RefusesAnEmptyOrHugeChip) {
  EXPECT_THROW(LoadedWorkload("rodinia/hotspot", "columns=0"), InputError);
  EXPECT_THROW(LoadedWorkload("rodinia/hotspot", "65536x65536"), InputError);
}

// A configuration is group_x, group_y, cells_x, cells_y, fused_steps, local_tiles, local_power and
// unroll_steps.
TEST(HotspotSplit, TwoPartsWithDifferentTilesMatchTheReference) {
  expect_split_to_match("67x45x11", {{{0, 30}, {16, 16, 1, 1, 3, 1, true, false}},
                                     {{30, 67}, {12, 6, 2, 3, 3, 2, false, true}}});
}

TEST(HotspotSplit, AHaloReachesAcrossANarrowPart) {
  expect_split_to_match("67x45x19", {{{0, 41}, {32, 8, 1, 4, 8, 1, false, false}},
                                     {{41, 43}, {20, 16, 2, 2, 8, 2, true, false}},
                                     {{43, 67}, {32, 8, 1, 4, 8, 1, false, false}}});
}

TEST(HotspotSplit, ThePartsMayUseDifferentKernels) {
  expect_split_to_match("33x21x5", {{{0, 13}, {16, 16, 1, 1, 1, 1, true, false}},
                                    {{13, 33}, {12, 3, 2, 2, 1, 0, false, false}}});
}

TEST(HotspotSplit, ThePartsMustFuseTheSameNumberOfSteps) {
  const LoadedWorkload hotspot("rodinia/hotspot", "32x32x2");
  EXPECT_THROW(std::ignore = hotspot.run_split({{{0, 16}, {16, 16, 1, 1, 2, 1, true, false}},
                                                {{16, 32}, {16, 16, 1, 1, 3, 1, true, false}}}),
               InputError);
}

}  // namespace
}  // namespace portune::testing
