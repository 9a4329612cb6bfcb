#include "analysis/cost_model.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

namespace portune::analysis {
namespace {

using Readings = std::map<std::string, double>;

std::vector<Counter> listed(Readings figures, Readings defaults = {}) {
  figures.merge(defaults);
  std::vector<Counter> counters;
  for (const auto& [name, value] : figures) {
    counters.push_back({.name = name, .value = value});
  }
  return counters;
}

std::vector<Counter> card() {
  return listed({{"global_bandwidth_gb_s", 1000},
                 {"cache_bandwidth_gb_s", 1e4},
                 {"local_bandwidth_gb_s", 3e4},
                 {"fp32_interleaved_gflop_s", 64e3},
                 {"fp64_gflop_s", 1000},
                 {"global_latency_ns", 400},
                 {"cache_latency_ns", 150},
                 {"local_latency_ns", 15},
                 {"arithmetic_saturation_batches", 16},
                 {"group_time_ns", 1},
                 {"launch_time_us", 5},
                 {"base_power_w", 100},
                 {"memory_power_w", 400},
                 {"arithmetic_power_w", 300}});
}

double time_ms(const Readings& figures) {
  const Readings full_units = {{"batch_instructions", 0}, {"unit_load", 1},
                               {"resident_groups", 8},    {"launched_group_x", 256},
                               {"launched_group_y", 1},   {"launched_group_z", 1}};
  return estimate_time_ms(card(), 100, listed(figures, full_units)).value();
}

TEST(CostModel, TakesTheTimeOfALoneBottleneckFromTheProbe) {
  // Batches also wait for what keeps a part busy, but a full unit hides most of that.
  EXPECT_NEAR(time_ms({{"compulsory_bytes", 2e9}}), 2, 1e-9);
  EXPECT_NEAR(time_ms({{"group_footprint_bytes", 2e9}}), 0.2, 1e-9);
  EXPECT_NEAR(time_ms({{"batch_local_passes", 3e8}}), 1.28, 0.001);
  EXPECT_NEAR(time_ms({{"batch_fp64_instructions", 1e6}}), 0.064, 1e-9);
  EXPECT_NEAR(time_ms({{"launched_groups", 1e6}}), 1, 0.01);
}

TEST(CostModel, OverlapsLimitsButNotLaunches) {
  const Readings limits = {{"compulsory_bytes", 3e9},
                           {"group_footprint_bytes", 4e10},
                           {"batch_fp64_instructions", 5e6 / 0.064}};
  Readings launched = limits;
  launched["launches"] = 200;
  EXPECT_NEAR(time_ms(limits), 6, 1e-9);
  EXPECT_NEAR(time_ms(launched), 6 + 200 * (0.005 + 400e-6), 1e-9);
}

TEST(CostModel, HidesLatencyBehindResidentGroupsButNotASpan) {
  EXPECT_GT(time_ms({{"batch_miss_waits", 1e7}, {"resident_groups", 1}}),
            8 * time_ms({{"batch_miss_waits", 1e7}}));
  EXPECT_NEAR(time_ms({{"span_miss_waits", 1e4}, {"span_near_waits", 1e5}}), 1.5 + 1.5, 1e-9);
}

TEST(CostModel, LosesTheUnitsThatHaveNoGroupButNotMemory) {
  EXPECT_NEAR(time_ms({{"group_footprint_bytes", 2e9}, {"unit_load", 0.25}}), 0.8, 1e-9);
  EXPECT_NEAR(time_ms({{"compulsory_bytes", 2e9}, {"unit_load", 0.25}}), 2, 1e-9);
}

TEST(CostModel, ChargesForRevisitedLinesOnlyWhereGroupsOverfillTheCache) {
  const auto slowdown = [](double groups) {
    Readings figures = {{"group_footprint_bytes", 1e9}, {"work_groups", groups}};
    const double without = time_ms(figures);
    figures["group_line_revisits"] = 1e8;
    return time_ms(figures) / without;
  };
  EXPECT_LT(slowdown(1e6), 1.01);
  EXPECT_GT(slowdown(1e3), 10);
}

TEST(CostModel, ChargesForPrivateMemoryOnlyWhereTheDeviceHasSome) {
  EXPECT_EQ(time_ms({{"work_items", 1e7}, {"batch_private_accesses", 1e8}}), 0);
  EXPECT_GT(time_ms({{"work_items", 1e7}, {"private_memory_bytes", 64}}), 1);
}

TEST(CostModel, ForgetsWhatAnotherClassMadeOfAKernel) {
  const std::vector<Counter> counters = for_any_class(listed({{"batch_instructions", 0},
                                                              {"group_footprint_bytes", 2e9},
                                                              {"work_items", 1e7},
                                                              {"private_memory_bytes", 64},
                                                              {"unit_load", 1},
                                                              {"launches", 1},
                                                              {"launched_groups", 50}}));
  // Half of this card's units have a group.
  EXPECT_NEAR(estimate_time_ms(card(), 100, counters).value(), 0.4, 0.01);
}

double power_w(const Readings& counters, const std::optional<Work>& work = {},
               double taken_ms = 1) {
  return estimate_power_w(card(), work, listed(counters), taken_ms).value();
}

TEST(CostModel, DrawsTheProbesPowerForMemoryAndLessAsARunSlows) {
  EXPECT_DOUBLE_EQ(power_w({}, Work{.bytes = 1e9}), 400);
  EXPECT_DOUBLE_EQ(power_w({}, Work{.bytes = 1e9}, 4), 175);
  // Fusing steps has spared half of the declared traffic.
  EXPECT_DOUBLE_EQ(power_w({{"argument_bytes", 5e8}}, Work{.bytes = 1e9}), 250);
  EXPECT_DOUBLE_EQ(power_w({}, Work{.operations = 16e9}) - 100,
                   4 * (power_w({}, Work{.operations = 16e9}, 4) - 100));
  EXPECT_GT(power_w({}, Work{.operations = 16e9}), 150);
}

TEST(CostModel, DrawsMoreForCacheTrafficAndShortLivedGroups) {
  EXPECT_GT(power_w({{"batch_instructions", 0}, {"group_footprint_bytes", 1e9}}), 150);
  EXPECT_GT(power_w({{"launched_groups", 1e5}}), power_w({{"launched_groups", 1e4}}));
}

TEST(CostModel, DrawsForOccupancyOnlyWhereNothingElseExplainsTheTime) {
  const auto occupied = [](Readings counters) {
    counters.insert({{"computed_occupancy", 1}, {"unit_load", 1}});
    return power_w(counters);
  };
  EXPECT_GT(occupied({}), occupied({{"computed_occupancy", 0.25}}));
  EXPECT_GT(occupied({}), occupied({{"unit_load", 0.25}}));
  EXPECT_EQ(occupied({{"batch_instructions", 0}}), 100);
  EXPECT_EQ(occupied({{"launches", 200}}), 100);
}

TEST(CostModel, InventsNothingWithoutAProbeOrCounts) {
  EXPECT_FALSE(estimate_time_ms({}, 100, listed({{"batch_instructions", 1}})));
  EXPECT_FALSE(estimate_time_ms(card(), 100, {}));
  EXPECT_FALSE(estimate_power_w({}, Work{.bytes = 1e9}, {}, 1));
}

}  // namespace
}  // namespace portune::analysis
