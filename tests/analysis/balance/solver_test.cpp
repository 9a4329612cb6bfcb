#include "analysis/balance/solver.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "analysis/balance/costs.hpp"
#include "core/error.hpp"
#include "tests/analysis/balance/simulation.hpp"

namespace portune::analysis::balance {
namespace {

using ::testing::AnyOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// One node for each device.
Machine nodes_with(const std::vector<Costs>& costs, Link between = {}) {
  Machine machine{.network = {.between_nodes = between}};
  for (const Costs& one : costs) {
    machine.participants.push_back({static_cast<std::uint32_t>(machine.participants.size()), one});
  }
  return machine;
}

/// 1 MB takes 1 ms on top of the latency.
constexpr Link slow_link{.latency_ms = 0.5, .bandwidth_gb_s = 1};
constexpr double megabyte = 1e6;

Job stencil_job(std::int64_t extent, std::int64_t halo, std::int64_t steps) {
  return {.extent = extent, .halo = halo, .steps = steps, .exchanges = {{halo, megabyte}}};
}

bool obeys_the_rules(const Job& job, const Machine& machine, const Shares& shares) {
  std::int64_t begin = 0;
  for (std::size_t i = 0; i < shares.size(); begin += shares[i++]) {
    const std::int64_t held = std::min(job.extent, begin + shares[i] + job.halo) -
                              std::max<std::int64_t>(0, begin - job.halo);
    if (shares[i] != 0 &&
        (begin % job.granularity != 0 || shares[i] < std::min(job.halo, job.extent) ||
         job.held.bytes(held) > machine.participants[i].memory_bytes)) {
      return false;
    }
  }
  return begin == job.extent;
}

/// Over all ways to give `left` slices to the participants from `next` on.
double brute_force_ms(const Job& job, const Machine& machine, Shares& shares, std::size_t next,
                      std::int64_t left) {
  if (next + 1 == shares.size()) {
    shares[next] = left;
    return obeys_the_rules(job, machine, shares) ? estimate(job, machine, shares).time_ms
                                                 : HUGE_VAL;
  }
  double least_ms = HUGE_VAL;
  for (std::int64_t slices = 0; slices <= left; ++slices) {
    shares[next] = slices;
    least_ms = std::min(least_ms, brute_force_ms(job, machine, shares, next + 1, left - slices));
  }
  return least_ms;
}

TEST(SplitEstimate, CountsEachKindOfCost) {
  Job job = stencil_job(100, 2, 10);
  job.uploaded = {megabyte, 3 * megabyte};
  job.downloaded = {megabyte};
  const Costs costs{.fixed_ms = 7, .slice_ms = 10, .launch_ms = 5, .upload = slow_link};
  const Machine machine = nodes_with({costs, costs}, slow_link);

  const Estimate split = estimate(job, machine, {60, 40});
  EXPECT_DOUBLE_EQ(split.parts[0].compute_ms, 607);
  EXPECT_DOUBLE_EQ(split.parts[0].launch_ms, 5);
  EXPECT_DOUBLE_EQ(split.parts[0].transfer_ms, 0.5 + 3 + 60 + 2);
  EXPECT_NEAR(split.parts[0].exchange_ms, 10 * (2.5 + 2.5), 1e-9);
  EXPECT_NEAR(split.time_ms, split.parts[0].busy_ms(), 1e-9);
  EXPECT_EQ(estimate(job, machine, {100, 0}).parts[0].exchange_ms, 0);
}

TEST(SplitEstimate, LetsNoPartRunAheadOfAnExchange) {
  const Machine machine = nodes_with({{.slice_ms = 1, .upload = {0, 1}}, {.slice_ms = 2}});
  Job job{.extent = 200, .steps = 100, .uploaded = {megabyte}};
  EXPECT_NEAR(estimate(job, machine, {100, 100}).time_ms, 200, 1e-9);
  // The second now waits for the first one's upload, and then the first for its computing.
  job.exchanges = {{}};
  EXPECT_NEAR(estimate(job, machine, {100, 100}).time_ms, 101 + 198, 1e-9);
}

TEST(SplitEstimate, FetchesAWideHaloFromSeveralNeighbours) {
  const Machine machine = nodes_with(std::vector<Costs>(3, {.upload = slow_link}));
  const Job job = stencil_job(30, 4, 1);
  EXPECT_NEAR(estimate(job, machine, {10, 10, 10}).parts[0].exchange_ms, 0.5 + 4, 1e-9);
  EXPECT_NEAR(estimate(job, machine, {10, 1, 19}).parts[0].exchange_ms, 2 * 0.5 + 4, 1e-9);
}

TEST(SplitEstimate, ChargesASyncOnceForEachExchangeHoweverManyNeighbours) {
  const Machine machine = nodes_with(std::vector<Costs>(3, {.sync_ms = 2}));
  const Job job = stencil_job(30, 1, 5);
  for (const PartEstimate& part : estimate(job, machine, {10, 10, 10}).parts) {
    EXPECT_NEAR(part.exchange_ms, 2 * 5, 1e-9);
  }
  EXPECT_EQ(estimate(job, machine, {30, 0, 0}).parts[0].exchange_ms, 0);
}

TEST(SplitEstimate, HidesTravelBehindTheInteriorOnly) {
  Job job = stencil_job(200, 1, 10);
  job.exchanges[0].overlaps = true;
  const auto exposed_ms = [&](double latency_ms) {
    const Machine machine = nodes_with({{}, {}}, {.latency_ms = latency_ms});
    return estimate(job, machine, {100, 100}).parts[0].exchange_ms;
  };
  EXPECT_NEAR(exposed_ms(8), 0, 1e-9);
  EXPECT_NEAR(exposed_ms(20), 200 - 0.9 * 99, 1e-9);
}

TEST(SplitEstimate, ReducesAllToAllOrInATree) {
  Job job{.extent = 5, .exchanges = {{.reduced_bytes = megabyte}}};
  const Machine machine = nodes_with(std::vector<Costs>(5), slow_link);
  EXPECT_NEAR(estimate(job, machine, {1, 1, 1, 1, 1}).parts[0].exchange_ms, 0.5 + 4, 1e-9);
  job.exchanges[0].reduces_in_tree = true;
  EXPECT_NEAR(estimate(job, machine, {2, 1, 1, 1, 0}).parts[0].exchange_ms, 2 * 1.5, 1e-9);
  EXPECT_NEAR(estimate(job, machine, {1, 1, 1, 1, 1}).parts[0].exchange_ms, 3 * 1.5, 1e-9);
}

TEST(Solver, SharesBySpeedInWholeUnits) {
  const Machine machine = nodes_with({{.slice_ms = 4}, {.slice_ms = 2}, {.slice_ms = 1}});
  EXPECT_THAT(best_split({.extent = 700}, machine).shares, ElementsAre(100, 200, 400));
  EXPECT_THAT(best_split({.extent = 700, .granularity = 64}, machine).shares,
              ElementsAre(64, 192, 444));
}

TEST(Solver, SaysWhyItLeavesADeviceOut) {
  Job job{.extent = 100, .held = {1}, .uploaded = {megabyte}};
  Machine machine = nodes_with(
      {{}, {}, {.launch_ms = 500}, {.upload = {0, 1e-3}}, {.slice_ms = 500}, {.slice_ms = 99.5}});
  machine.participants[1].memory_bytes = 0.5;
  machine.participants[0].costs = {.fixed_ms = 99, .slice_ms = 0.01};
  EXPECT_THAT(best_split(job, machine).omissions,
              ElementsAre(Omission::none, Omission::memory, Omission::launches, Omission::transfers,
                          Omission::speed, Omission::needless));

  const Machine pair = nodes_with({{}, {}}, slow_link);
  EXPECT_EQ(best_split(stencil_job(100, 1, 40), pair).omissions[1], Omission::exchanges);
  EXPECT_EQ(best_split(stencil_job(7, 4, 1), pair).omissions[1], Omission::slices);
  EXPECT_EQ(best_split({.extent = 100}, pair, 1).omissions[1], Omission::node_count);
}

TEST(Solver, FillsAFastDevicesMemoryAndRefusesAJobThatFitsNowhere) {
  Machine machine = nodes_with({{.slice_ms = 0.01}, {}});
  machine.participants[0].memory_bytes = 45;
  machine.participants[1].memory_bytes = 70;
  Job job{.extent = 100, .halo = 2, .held = {1, 3}};
  EXPECT_THAT(best_split(job, machine).shares, ElementsAre(40, 60));
  EXPECT_THAT([&] { (void)best_split(job, machine, 1); },
              ThrowsMessage<InputError>(HasSubstr("too little memory")));
  job.extent = 106;
  EXPECT_THAT([&] { (void)best_split(job, machine); },
              ThrowsMessage<InputError>(HasSubstr("fits in no split of the devices' memory")));
}

TEST(Solver, MatchesBruteForce) {
  int split_jobs = 0;
  int refused_jobs = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Job job = simulation::random_job(dice, simulation::whole_between(dice, 1, 18));
    const Machine machine = simulation::random_machine(dice, 1 + dice.below(4), job);
    Shares shares(machine.participants.size());
    const double least_ms = brute_force_ms(job, machine, shares, 0, job.extent);
    if (std::isinf(least_ms)) {
      EXPECT_THROW((void)best_split(job, machine), InputError);
      ++refused_jobs;
      continue;
    }
    const Solution split = best_split(job, machine);
    ASSERT_TRUE(obeys_the_rules(job, machine, split.shares));
    ASSERT_NEAR(split.time_by_nodes_ms[split.nodes - 1], split.estimate.time_ms, 1e-9);
    ASSERT_LE(simulation::least_over_all_sets_ms(job, machine), least_ms * 1.0002);
    // What the preference for fewer than four devices and nodes may cost.
    ASSERT_LE(split.estimate.time_ms, least_ms * 1.014);
    split_jobs += split.nodes > 1 ? 1 : 0;
  }
  EXPECT_GT(split_jobs, 300);
  EXPECT_GT(refused_jobs, 10);
}

TEST(Solver, StaysCloseToTheBestSetWhereItCannotTryAll) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Job job = simulation::random_job(dice, simulation::whole_between(dice, 30, 300));
    const Machine machine = simulation::random_machine(dice, 11, job);
    const Solution split = best_split(job, machine);
    EXPECT_TRUE(obeys_the_rules(job, machine, split.shares));
    EXPECT_LE(split.estimate.time_ms, simulation::least_over_all_sets_ms(job, machine) * 1.02);
  }
}

TEST(Solver, TakesFewerNodesOnASlowerNetwork) {
  const Job job{
      .extent = 4096, .steps = 10, .exchanges = {{.reduced_bytes = 8, .reduces_in_tree = true}}};
  const auto nodes_at = [&](double latency_ms) {
    return best_split(job, nodes_with(std::vector<Costs>(200), {.latency_ms = latency_ms})).nodes;
  };
  // 196 nodes have 21 slices each, as 200 would.
  EXPECT_EQ(nodes_at(0), 196);
  // Doubling n nodes saves 2048 / n ms, and costs 10 latencies.
  EXPECT_EQ(nodes_at(5), 64);
  EXPECT_EQ(nodes_at(40), 8);
  EXPECT_EQ(nodes_at(300), 1);
}

TEST(Solver, GivesThousandsOfEqualDevicesEqualShares) {
  const Machine machine = nodes_with(std::vector<Costs>(2000));
  const Solution split = best_split({.extent = 2'000'000'000'007}, machine);
  EXPECT_THAT(split.shares, Each(AnyOf(1'000'000'000, 1'000'000'001)));
  EXPECT_EQ(std::reduce(split.shares.begin(), split.shares.end()), 2'000'000'000'007);
  EXPECT_EQ(best_split({.extent = 1'000'000}, machine, 777).nodes, 777);
}

TEST(DeviceCosts, SeparateWhatGrowsWithTheShareFromWhatDoesNot) {
  const auto counter = [](const char* name, double value) { return Counter{name, "", "", value}; };
  const Measurement alone{.time_ms = 10,
                          .wall_ms = 15,
                          .transfer_ms = 2,
                          .counters = {counter("launches", 10), counter("upload_bytes", 4e6)}};
  const std::vector probe{counter("launch_time_us", 100), counter("upload_bandwidth_gb_s", 25)};
  const Costs costs = costs_of(alone, probe, {.extent = 100, .work = 4, .launches = 2});
  EXPECT_DOUBLE_EQ(costs.fixed_ms, 2);
  EXPECT_DOUBLE_EQ(costs.launch_ms, 2);
  EXPECT_DOUBLE_EQ(costs.slice_ms, (9 + 4) * 4 / 100.0);
  EXPECT_DOUBLE_EQ(costs.upload.bandwidth_gb_s, 25);
  EXPECT_DOUBLE_EQ(costs.download.bandwidth_gb_s, 2);
  EXPECT_DOUBLE_EQ(costs_of({.time_ms = 10}, {}, {.extent = 5}).slice_ms, 2);
}

TEST(DeviceCosts, ChargeAProbedLaunchOnce) {
  const std::vector<Counter> probe{{"launch_time_us", "", "", 20},
                                   {"launch_latency_us", "", "", 50}};
  const Costs costs = costs_of({.time_ms = 10}, probe, {});
  EXPECT_NEAR(costs.fixed_ms + costs.launch_ms, 0.05, 1e-9);
}

TEST(DeviceCosts, ScaleByDeclaredWorkBeforeSizes) {
  const ProblemRecord timed{.sizes = {{"n", 10}, {"steps", 2}}, .work = Work{.amount = 1000}};
  EXPECT_DOUBLE_EQ(work_ratio(timed, {{"n", 20}, {"steps", 6}}, Work{.amount = 24000}), 24);
  EXPECT_DOUBLE_EQ(work_ratio(timed, {{"n", 20}, {"steps", 6}}, {}), 6);
}

}  // namespace
}  // namespace portune::analysis::balance
