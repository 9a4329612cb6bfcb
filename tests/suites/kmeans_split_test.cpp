#include <gtest/gtest.h>

#include <cstdint>

#include "tests/suites/loaded_workload.hpp"

namespace portune::testing {
namespace {

// A configuration is group_size, vector_width, tiles_per_group, centres_at_once, unroll_features,
// transposed, local_points, local_centres and atomic_sums.
TEST(KmeansSplit, PartsWithDifferentLayoutsMatchTheReferenceExactly) {
  constexpr BufferId centres = 3;
  constexpr BufferId membership = 4;
  const LoadedWorkload kmeans("rodinia/kmeans", "1003x13x7x3");
  const worker::HostData expected = kmeans.expected();
  const worker::HostData actual =
      kmeans.run_split({{{0, 601}, {64, 1, 3, 5, 1, false, true, true, false}},
                        {{601, 1003}, {32, 4, 2, 2, 1, true, false, false, true}}});
  EXPECT_EQ(elements_of<float>(actual[centres]), elements_of<float>(expected[centres]));
  EXPECT_EQ(elements_of<std::int32_t>(actual[membership]),
            elements_of<std::int32_t>(expected[membership]));
}

}  // namespace
}  // namespace portune::testing
