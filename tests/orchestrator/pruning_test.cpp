#include <gmock/gmock.h>

#include <cstdlib>

#include "core/counters/attributes.hpp"
#include "devices/probe/cache.hpp"
#include "orchestrator/tuning/pruning_rule.hpp"
#include "tests/support/tuning.hpp"

namespace portune::orchestrator {
namespace {

using namespace portune::testing;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using worker::Geometry;

DeviceInfo device_of(DeviceKind kind, std::uint32_t units) {
  return {.device_class = {.kind = kind, .compute_units = units},
          .limits = {1024, {1024, 1024, 64}, 48 << 10}};
}

std::vector<Cull> culls_on(const DeviceInfo& device, double width,
                           const std::vector<Geometry>& space, bool one_build = false) {
  PruningRule rule(device, width, 19);
  for (std::size_t i = 0; i < space.size(); ++i) {
    rule.add(space[i], one_build ? 0 : i);
  }
  return rule.culls();
}

std::vector<Cull> culls_on_card(const std::vector<Geometry>& space) {
  DeviceInfo card = device_of(DeviceKind::gpu, 100);
  card.unit = {32, 2048, 32, 65536, 228 << 10, 1024};
  return culls_on(card, 32, space);
}

Geometry launch(std::int64_t groups, std::int64_t items, std::int64_t local_bytes = 0) {
  return {{{groups}, {items}, local_bytes}};
}

TEST(PruningRule, TheWorseHalfGoesEachForItsWeakestPart) {
  EXPECT_THAT(
      culls_on_card({launch(8000, 256), launch(4000, 128), launch(30, 1024), launch(80000, 8),
                     launch(200, 32), launch(8000, 32, 40000), launch(10, 2048), Geometry()}),
      ElementsAre(Cull::none, Cull::none, Cull::unit_load, Cull::batch_use, Cull::parallelism,
                  Cull::parallelism, Cull::limits, Cull::none));
}

TEST(PruningRule, GoodShapesAllStay) {
  EXPECT_THAT(culls_on_card({launch(8000, 256), launch(4050, 120), launch(950, 1024)}),
              Each(Cull::none));
}

TEST(PruningRule, AProblemTooSmallForTheDeviceIsJudgedByWhatItCanReach) {
  EXPECT_THAT(culls_on_card({launch(2, 32), launch(1, 64), launch(1, 2)}),
              ElementsAre(Cull::none, Cull::none, Cull::batch_use));
  EXPECT_THAT(culls_on_card({launch(1, 2048), launch(0, 1)}), Each(Cull::none));
}

TEST(PruningRule, OnlyTheKernelWithTheMostItemsIsRated) {
  const worker::Grid summary{.groups = {1}, .group_size = {256}, .kernel = 1};
  EXPECT_THAT(
      culls_on_card({{launch(80000, 256).front(), summary}, {launch(800, 256).front(), summary}}),
      Each(Cull::none));
}

TEST(PruningRule, OnACpuAWorkItemsOwnCellsFillBatchesToo) {
  // The problem is 65,536 wide. The second covers 256 cells with one work-item.
  EXPECT_THAT(culls_on(device_of(DeviceKind::cpu, 8), 8,
                       {launch(256, 256), launch(256, 1), launch(65536, 1), launch(2, 256)}),
              ElementsAre(Cull::none, Cull::none, Cull::batch_use, Cull::unit_load));
}

TEST(PruningRule, OnACpuOneBuildIsBetterLaunchedWithFewerWorkItems) {
  const DeviceInfo cpu = device_of(DeviceKind::cpu, 8);
  const std::vector<Geometry> space{launch(256, 256), launch(256, 8)};
  EXPECT_THAT(culls_on(cpu, 8, space, true), ElementsAre(Cull::parallelism, Cull::none));
  EXPECT_THAT(culls_on(cpu, 8, space, false), Each(Cull::none));
}

TEST(PruningRule, OnACpuLaunchesOfSeveralShapesTellNothingOfBatches) {
  const Geometry two_passes = {launch(65536, 1).front(), launch(256, 256).front()};
  EXPECT_THAT(culls_on(device_of(DeviceKind::cpu, 8), 8, {launch(256, 256), two_passes}),
              Each(Cull::none));
}

/// Stands in for the probe, which takes seconds.
void cache_a_probe(Tuning& tuning) {
  EXPECT_EQ(tuning.tune({"--budget", "1"}).status, 0);
  setenv("XDG_CACHE_HOME", tuning.folder().path().c_str(), 1);
  for (const bool has_sensor : {false, true}) {
    devices::probe::Cache(tuning.results().at(0).device.device_class, has_sensor)
        .store({{std::string(attribute::batch_width), "items", "probe", 8},
                {std::string(attribute::memory_saturation), "batches", "probe", 1}});
  }
}

TEST(Prune, WhatIsPrunedIsNeitherStoredNorPaidForAndTheDefaultStays) {
  Tuning tuning({.kernel = R"(
      __kernel void run(__global int* out, int choice) {
        if (get_global_id(0) < 64) out[get_global_id(0)] = get_global_id(0);
      })",
                 .parameters = counting_parameter("p", 6),
                 .global_size = "262144",
                 .local_size = "[1, 1, 1, 256, 256, 2**20][p]"});
  cache_a_probe(tuning);
  const Finished finished = tuning.tune({"--prune", "--budget", "3"});

  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("3 of 6 configurations are pruned"));
  EXPECT_THAT(finished.err, HasSubstr("1 past its limits, 2 for batch use"));
  EXPECT_THAT(tuning.verdicts("p"), ElementsAre(Pair(0, "ok"), Pair(3, "ok"), Pair(4, "ok")));
}

TEST(Prune, ASpaceTooLargeToPreviewIsRefusedBeforeAnythingIsStored) {
  Tuning tuning(
      {.parameters = counting_parameter("p", 3000) + "," + counting_parameter("q", 3000)});
  const Finished finished = tuning.tune({"--prune"});

  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("--prune: 9000000 configurations are past the limit"));
  EXPECT_FALSE(std::filesystem::exists(tuning.output()));
}

}  // namespace
}  // namespace portune::orchestrator
