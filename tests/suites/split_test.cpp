// Every workload that splits gives the reference's result, however it is cut and cut again.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "portune/random.hpp"
#include "tests/support/files.hpp"
#include "tests/support/split_rig.hpp"
#include "worker/problems/survey.hpp"

namespace portune::testing {
namespace {

using orchestrator::Split;

struct SplitCase {
  std::string name;
  std::string problem;
  std::string size;
  /// One for each part.
  std::vector<Values> configurations;
  /// It has a part that is narrower than a halo, or has fewer records than are wanted.
  Split awkward;
};

void PrintTo(const SplitCase& tested, std::ostream* stream) { *stream << tested.name; }

/// Any part may be idle.
Split random_cut(const Split& like, std::uint64_t seed) {
  const std::int64_t extent = std::reduce(like.begin(), like.end());
  Split ends{extent};
  while (ends.size() < like.size()) {
    const double place = 1.2 * random_unit(seed, ends.size()) - 0.1;
    ends.push_back(std::llround(std::clamp(place, 0.0, 1.0) * static_cast<double>(extent)));
  }
  std::ranges::sort(ends);
  std::adjacent_difference(ends.begin(), ends.end(), ends.begin());
  return ends;
}

class Splitting : public ::testing::TestWithParam<SplitCase> {};

TEST_P(Splitting, MatchesTheReferenceWithOverlapAndMoves) {
  constexpr int random_runs = 6;
  const SplitCase& tested = GetParam();
  SplitRig rig;
  orchestrator::SplitJob job =
      rig.open(worker::gather_problem(tested.problem, {tested.size}), tested.configurations);
  const auto expect_right = [&](const Split& split, const orchestrator::RunOptions& options) {
    job.run(split, options);
    const orchestrator::Verdict verdict = job.verify();
    EXPECT_EQ(verdict.against, "the reference");
    EXPECT_EQ(verdict.fault.value_or(""), "")
        << "from " << ::testing::PrintToString(split) << ", overlap " << options.overlap;
  };
  expect_right(tested.awkward, {});
  expect_right(tested.awkward, {.overlap = true});

  std::uint64_t seed = 0;
  const auto move_at_random = [&](const orchestrator::Checkpoint& checkpoint) {
    return orchestrator::Course{random_cut(checkpoint.split, ++seed)};
  };
  for (int run = 0; run < random_runs; ++run) {
    expect_right(random_cut(tested.awkward, ++seed),
                 {.overlap = run % 2 == 0, .steer = move_at_random});
  }
}

// docs/rodinia.md lists each workload's parameters, and its source has their order.
std::vector<SplitCase> split_cases() {
  const Values eight_fused{32, 8, 1, 4, 1, 8, 1, false, false};
  const Values hotspot_strips{12, 3, 2, 2, 2, 1, 0, false, false};
  const Values stock_hotspot3d{64, 4, 1, 1, 0, 1, 1, 1};
  const Values four_fused{16, 16, 1, 1, 0, 1, 1, 4};
  const Values stock_srad{256, 1, 1, 1, 1, 5, false};
  const Values stock_lava{1, 1, 1, true, true, 1, false};
  const Values stock_nn{256, 1, 1, false, false, true, false};
  return {
      {"HotspotFused",
       "rodinia/hotspot",
       "67x45x19",
       {eight_fused, {20, 16, 2, 2, 1, 8, 2, true, false}, eight_fused},
       {41, 2, 24}},
      {"HotspotInTilesAndStrips",
       "rodinia/hotspot",
       "53x22x5",
       {{16, 16, 1, 1, 1, 1, 1, true, false}, hotspot_strips},
       {52, 1}},
      {"Hotspot3D",
       "rodinia/hotspot3D",
       "37x44x7x5",
       {stock_hotspot3d, {8, 2, 1, 3, 2, 4, 1, 1}, stock_hotspot3d},
       {20, 2, 15}},
      {"Hotspot3DFused",
       "rodinia/hotspot3D",
       "37x44x7x9",
       {four_fused, four_fused, four_fused},
       {20, 2, 15}},
      {"Srad",
       "rodinia/srad",
       "37x44x5",
       {stock_srad, stock_srad, {4, 3, 2, 3, 2, 0, true}},
       {20, 1, 16}},
      {"Kmeans",
       "rodinia/kmeans",
       "17003x3x7x3",
       {{64, 1, 3, 5, 1, false, true, true, false}, {96, 4, 2, 2, 1, true, false, false, true}},
       {1, 17002}},
      {"LavaMd",
       "rodinia/lavaMD",
       "3x2x5x13",
       {stock_lava, {2, 1, 2, false, false, 1, false}, stock_lava},
       {2, 1, 2}},
      {"NearestNeighbours",
       "rodinia/nn",
       "20011x50",
       {stock_nn, {96, 4, 3, false, false, false, true}, stock_nn},
       {500, 333, 1}},
      {"Equalize",
       build_path("tests/suites/equalize.so"),
       "1001",
       {{32, true, 4}, {64, false, 16}, {32, true, 16}},
       {300, 1, 700}},
      {"Synthetic", "synthetic/star-r2", "29x40x5", {{16}, {4}, {16}}, {17, 1, 11}},
      {"SyntheticInTiles", "synthetic/tile-r2-a2-m8-q1-b3", "29x40x5", {{4}, {4}}, {28, 1}},
  };
}

INSTANTIATE_TEST_SUITE_P(Workloads, Splitting, ::testing::ValuesIn(split_cases()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace portune::testing
