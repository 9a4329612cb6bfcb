// Counts from the real Oclgrind, against kernels for which they can be worked out by hand.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <iterator>

#include "store/run_file.hpp"
#include "tests/support/tuning.hpp"
#include "worker/problems/survey.hpp"
#include "worker/simulation/oclgrind.hpp"
#include "worker/simulation/sample.hpp"
#include "worker/simulation/simulator_pool.hpp"

namespace portune::worker {
namespace {

using ::testing::ElementsAre;
using testing::Finished;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using testing::ProblemSketch;
using testing::Tuning;
using Counts = std::map<std::string, double>;

/// A kernel with this body, whose launch-time parameter is passed as `choice`.
ProblemSketch sketch(const std::string& body, int items = 256, int group_size = 64) {
  return {.kernel =
              "kernel void run(global float* out, global const float* in, constant float* "
              "table, global int* tally, int choice) {\n"
              "const int i = get_global_id(0), l = get_local_id(0);\n" +
              body + "}",
          .arguments = fmt::format(R"(
      {{"Name": "out", "Type": "float", "MemoryType": "Vector", "Size": {0}, "AccessType": "ReadWrite"}},
      {{"Name": "in", "Type": "float", "MemoryType": "Vector", "Size": {0}, "AccessType": "ReadOnly", "FillValue": 1}},
      {{"Name": "table", "Type": "float", "MemoryType": "Vector", "Size": 16, "AccessType": "ReadOnly"}},
      {{"Name": "tally", "Type": "int32", "MemoryType": "Vector", "Size": 1, "AccessType": "ReadWrite"}},
      {{"Name": "p", "Type": "int32", "MemoryType": "Scalar", "FillValue": "p"}})",
                                   std::max(items, 8192)),
          .global_size = std::to_string(items),
          .local_size = std::to_string(group_size)};
}

Counts counts_in(std::span<const Counter> counters) {
  Counts counts;
  for (const Counter& counter : counters) {
    counts[counter.name] = counter.value;
  }
  return counts;
}

/// The outcome for each configuration.
auto simulate_all(const ProblemBundle& bundle, const std::deque<Values>& configurations,
                  const SimulationEffort& effort = {}) {
  std::map<Values, std::variant<reply::Simulated, std::string>> outcomes;
  for (SimulatorPool pool(bundle, configurations, effort); !pool.is_done();) {
    for (auto& [configuration, outcome] : pool.advance()) {
      outcomes[configuration] = std::move(outcome);
    }
  }
  return outcomes;
}

reply::Simulated simulated(const ProblemBundle& bundle, const Values& configuration) {
  auto outcome = simulate_all(bundle, {configuration}).at(configuration);
  if (const auto* reason = std::get_if<std::string>(&outcome)) {
    throw std::runtime_error(*reason);
  }
  return std::get<reply::Simulated>(outcome);
}

Counts counts_of(const ProblemSketch& problem, std::int64_t choice = 0) {
  return counts_in(simulated(gather_problem(Tuning(problem).problem(), {}), {choice}).counters);
}

auto has(const Counts& expected) { return IsSupersetOf(expected); }

class Oclgrind : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!obstacle_to_simulation().empty()) {
      GTEST_SKIP() << obstacle_to_simulation();
    }
  }
};

TEST_F(Oclgrind, CountsOperationsByKindAndByLane) {
  const Counts counts = counts_of(sketch(R"(
      const float4 v = vload4(i, in);
      const float4 w = fma(v, v, v) * v;
      const double d = w.x;
      out[i] = sqrt(dot(w, v)) + (float)(d * d / 3.0);)"));
  EXPECT_THAT(counts, has({{"work_items", 256},
                           {"work_groups", 4},
                           {"fp32_operations", 256 * (8 + 4 + 7 + 1)},
                           {"fp64_operations", 256 * 2},
                           {"special_functions", 256},
                           {"conversions", 256 * 2},
                           {"conditional_branches", 0},
                           {"barriers", 0},
                           {"simulated_share", 1}}));
}

TEST_F(Oclgrind, CountsAccessesByAddressSpace) {
  const Counts counts = counts_of(sketch(R"(
      local float tile[64], copy[64];
      local int met;
      volatile float own[2];
      event_t copied = async_work_group_copy(copy, in, 64, 0);
      wait_group_events(1, &copied);
      tile[l] = vload2(i, in).y * table[choice];
      barrier(CLK_LOCAL_MEM_FENCE);
      own[choice] = tile[63 - l] + copy[l] + table[l & 7];
      atomic_inc(&met);
      atomic_add(tally, 2);
      barrier(CLK_LOCAL_MEM_FENCE);
      vstore4((float4)(own[choice] + own[choice]), i, out);)"));
  EXPECT_THAT(counts, has({{"global_loads", 256 * 2},
                           {"global_load_bytes", 256 * 12},
                           {"global_stores", 256},
                           {"global_store_bytes", 256 * 16},
                           {"constant_loads", 256 * 2},
                           {"constant_load_bytes", 256 * 8},
                           {"local_loads", 256 * 2},
                           {"local_load_bytes", 256 * 8},
                           {"local_stores", 256 * 2},
                           {"local_store_bytes", 256 * 8},
                           {"global_atomics", 256},
                           {"local_atomics", 256},
                           {"barriers", 256 * 2},
                           {"batch_barriers", 8 * 2}}));
  // Each item also stores its event, and `wait_group_events` loads it.
  EXPECT_THAT(counts, has({{"private_loads", 256 * 3}, {"private_stores", 256 * 2}}));
}

TEST_F(Oclgrind, CountsBranchesAndWhatDivergenceCostsABatch) {
  // Item l goes round l % 4 + 1 times, so 2.5 on average and 4 in every batch.
  const Counts counts = counts_of(sketch(R"(
      float x = in[i];
      #pragma nounroll
      do { x = exp(x); } while (++choice <= l % 4);
      out[i] = x;)"));
  EXPECT_THAT(counts, has({{"special_functions", 640},
                           {"conditional_branches", 640},
                           {"comparisons", 640},
                           {"batch_slow_instructions", 8 * 4}}));
}

TEST_F(Oclgrind, SeesCoalescingBankConflictsAndReuse) {
  const ProblemSketch strided = sketch(R"(
      local float tile[64 * 32];
      tile[l * choice] = in[l * choice];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[0];)");
  EXPECT_THAT(counts_of(strided, 1), has({{"batch_load_sectors", 8 * 4},
                                          {"batch_store_sectors", 8 * 4},
                                          {"batch_global_lines", 8 * 2},
                                          {"batch_global_passes", 8 * 2},
                                          {"batch_local_passes", 8 * 2},
                                          {"batch_load_waits", 8},
                                          {"group_footprint_bytes", 4 * 512}}));
  EXPECT_THAT(counts_of(strided, 32), has({{"batch_load_sectors", 8 * 32},
                                           {"batch_global_lines", 8 * 33},
                                           {"batch_global_passes", 8 * 33},
                                           {"batch_local_passes", 8 * 33}}));
  // Each item has a line of its own here too, but also a bank.
  EXPECT_THAT(counts_of(sketch("out[i] = in[l * 33];")),
              has({{"batch_global_lines", 8 * 33}, {"batch_global_passes", 8 * 2}}));
}

TEST_F(Oclgrind, SeesLinesThatAreUsedPieceByPiece) {
  // With adjacent values, an item takes a line's four sectors in four turns.
  const ProblemSketch turns = sketch(R"(
      float x = 0;
      #pragma nounroll
      for (int turn = 0; turn < 4; ++turn) x += in[choice ? i * 32 + turn * 8 : i + turn * 256];
      out[i] = x;)");
  EXPECT_THAT(counts_of(turns, 0), has({{"group_line_revisits", 0}}));
  EXPECT_THAT(counts_of(turns, 1), has({{"group_line_revisits", 256 * 3}}));
}

TEST_F(Oclgrind, WaitsOnceForLoadsThatDoNotNeedEachOther) {
  EXPECT_THAT(counts_of(sketch("out[i] = in[(int)in[i] + 1024] + in[(int)in[i + 256] + 2048];")),
              has({{"global_loads", 256 * 4}, {"batch_load_waits", 8 * 2}}));
}

TEST_F(Oclgrind, SpansTheSlowestBatchBetweenEachTwoBarriers) {
  // The batches take turns at three loads that miss, and then one loads what the other has.
  const Counts counts = counts_of(sketch(R"(
      float x = 0;
      #pragma nounroll
      for (int stage = 0; stage < 3; ++stage) {
        #pragma nounroll
        for (int turn = 0; turn < (l / 32 == stage % 2 ? 3 : 0); ++turn)
          x += in[l % 32 + turn * 32 + min(stage, 1) * 1024];
        barrier(CLK_GLOBAL_MEM_FENCE);
      }
      out[i] = x;)"));
  EXPECT_THAT(counts, has({{"span_miss_waits", 2 * 3}, {"span_near_waits", 3 * 3 + 3}}));
}

TEST_F(Oclgrind, TellsWaitsThatMissFromThoseThatDoNot) {
  // The turns load two rows, the same two again, and two others; the second batch stops early.
  const Counts counts = counts_of(sketch(R"(
      float x = 0;
      #pragma nounroll
      for (int turn = 0; turn < 3 - l / 32; ++turn) x += in[i + turn / 2 * 1024] * in[i + turn / 2 * 1024 + 512];
      out[i] = x;)"));
  EXPECT_THAT(counts, has({{"batch_load_waits", 4 * (3 + 2)},
                           {"batch_miss_waits", 4 * (2 + 1)},
                           {"span_miss_waits", 2}}));
}

TEST_F(Oclgrind, ScalesASampleWhoseGroupsSeeTheWholeGrid) {
  constexpr int items = 1 << 20;
  // Only a group that knows its true place loads anything, and only the upper half stores.
  const Counts counts = counts_of(sketch(R"(
      if (get_global_size(0) != 1 << 20 || get_num_groups(0) != 1 << 14 || get_group_id(0) != i / 64) return;
      const float x = ((volatile global const float*)in)[i] + ((volatile global const float*)in)[i ^ 64];
      if (i >= 1 << 19) out[i] = x;)",
                                         items));
  EXPECT_THAT(counts, has({{"work_items", items},
                           {"global_loads", 2 * items},
                           {"simulated_share", 64.0 / (1 << 14)}}));
  EXPECT_NEAR(counts.at("global_stores"), items / 2.0, 2 * items / 64.0);
  // Two groups load each value, and memory need give it once.
  EXPECT_EQ(counts.at("group_footprint_bytes") - counts.at("compulsory_bytes"), 4 * items);
}

Values defaults_of(const ProblemBundle& bundle) {
  Values values;
  for (const Parameter& parameter : describe_problem(bundle).space.parameters) {
    values.push_back(parameter.default_value.value());
  }
  return values;
}

TEST_F(Oclgrind, SamplesANearlyEmptyLastGroupApart) {
  // Each group alone is as much as a sample may cost.
  const Tuning tuning(sketch("if (i < 130) out[i] = 1;", 192));
  const auto outcomes = simulate_all(gather_problem(tuning.problem(), {}), {{0}},
                                     {.whole_steps = 0, .sample_steps = 1});
  EXPECT_THAT(counts_in(std::get<reply::Simulated>(outcomes.at({0})).counters),
              has({{"global_stores", 130}}));
}

TEST_F(Oclgrind, ScalesTheTinySizeWhereTheHostFollowsResults) {
  const ProblemBundle full = gather_problem("rodinia/bfs", {});
  const ProblemBundle tiny = gather_problem("rodinia/bfs", {"tiny"});
  const reply::Simulated scaled = simulated(full, defaults_of(full));
  const reply::Simulated exact = simulated(tiny, defaults_of(full));
  const double factor = describe_problem(full).work->amount / describe_problem(tiny).work->amount;
  EXPECT_EQ(scaled.sizes, describe_problem(tiny).sizes);
  EXPECT_NEAR(counts_in(scaled.counters).at("global_loads"),
              factor * counts_in(exact.counters).at("global_loads"), 1);
}

TEST_F(Oclgrind, CorrectsASampleWhereKernelsFollowResults) {
  const ProblemBundle full = gather_problem("rodinia/hybridsort", {});
  const reply::Simulated corrected = simulated(full, defaults_of(full));
  const Counts counts = counts_in(corrected.counters);
  EXPECT_EQ(corrected.sizes, describe_problem(gather_problem(full.path, {"tiny"})).sizes);
  // A sample's buckets are nearly empty, yet every value is dealt and then merged several times.
  EXPECT_GT(counts.at("global_stores"), 3 * describe_problem(full).work->amount);
  EXPECT_GT(counts.at("span_instructions"), 0);
}

TEST_F(Oclgrind, RunsFunctionsWithRestrictParameters) {
  ProblemSketch problem = sketch("move(out + i, in + i);");
  problem.kernel.insert(
      0,
      "void move(global float* restrict to, global const float* restrict from) { *to = *from; }\n");
  EXPECT_THAT(counts_of(problem), has({{"global_stores", 256}}));
}

TEST_F(Oclgrind, GoesOnAfterAHangAndReportsFaults) {
  const Tuning tuning(sketch(R"(
      if (choice == 0) for (volatile int turn = 0; turn < 1 << 30; ++turn) {}
      out[i] = choice == 1 ? in[1 << 28] : 1;)"));
  const auto outcomes =
      simulate_all(gather_problem(tuning.problem(), {}), {{0}, {1}}, {.most_steps = 100'000});
  EXPECT_THAT(std::get<std::string>(outcomes.at({0})), HasSubstr("kernel 'run' runs too long"));
  EXPECT_THAT(std::get<reply::Simulated>(outcomes.at({1})).complaint, HasSubstr("Invalid read"));
}

TEST_F(Oclgrind, TriesAgainAllThatAShortageOfMemoryKilledAtOnce) {
  const Tuning tuning(sketch("out[i] = choice;"));
  SimulatorPool pool(gather_problem(tuning.problem(), {}), {{0}, {1}});
  std::vector<SimulatorPool::Finding> findings = pool.advance();
  std::ifstream listed("/proc/thread-self/children");
  const std::vector<pid_t> children(std::istream_iterator<pid_t>(listed), {});
  if (children.size() != 2) {
    GTEST_SKIP() << "it takes two cores, and a kernel that lists a thread's children";
  }

  for (const pid_t child : children) {
    kill(child, SIGKILL);
  }
  while (!pool.is_done()) {
    std::ranges::move(pool.advance(), std::back_inserter(findings));
  }

  const auto is_counted = ::testing::Field(&SimulatorPool::Finding::outcome,
                                           ::testing::VariantWith<reply::Simulated>(::testing::_));
  EXPECT_THAT(findings, ElementsAre(is_counted, is_counted));
}

std::vector<std::int64_t> counted_in(const Tuning& tuning) {
  std::vector<std::int64_t> values;
  const auto run = store::read_run(tuning.output());
  for (const CountRecord& count : run.counts()) {
    values.push_back(std::get<std::int64_t>(count.configuration.at(0)));
  }
  return values;
}

TEST_F(Oclgrind, CountsValidConfigurationsOnceAndLaterIfItWasAbsent) {
  const Tuning tuning({.kernel = "kernel void run(global int* out, int choice) { "
                                 "out[get_global_id(0)] = 5 + (choice == 2); }"});
  // PoCL needs its linker.
  const testing::TemporaryFolder programs;
  std::filesystem::create_symlink("/usr/bin/ld", programs / "ld");
  const Finished absent = tuning.tune({"--counters", "--budget", "3", "--strategy", "exhaustive"},
                                      {"env", "PATH=" + programs.path().string()});
  ASSERT_EQ(absent.status, 0) << absent.out << absent.err;
  EXPECT_THAT(absent.err, HasSubstr("counters are absent: there is no oclgrind"));
  EXPECT_THAT(counted_in(tuning), ElementsAre());

  const Finished later = tuning.tune({"--count-only"}, {"env", "OCL_ICD_VENDORS=/nonexistent"});
  EXPECT_THAT(later.out, HasSubstr("the counts of 2 of 2 valid configurations")) << later.err;
  tuning.tune({"--counters", "--strategy", "exhaustive"});
  EXPECT_THAT(counted_in(tuning), ::testing::UnorderedElementsAre(0, 1, 3));
  // None of portune's own kernels is among them.
  EXPECT_THAT(counts_in(store::read_run(tuning.output()).counts().at(0).counters),
              has({{"work_items", 64}, {"global_stores", 64}, {"global_loads", 0}}));
}

TEST(CountOnly, RefusesARunOfAnotherProblem) {
  const Tuning tuning;
  store::RunWriter(tuning.output()).close();
  const Finished refused = tuning.tune({"--count-only"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("has no results of"));
}

TEST(Sample, SpreadsItsPicksOverLaunchesByTheirGroups) {
  Sample sample(1000, 10);
  std::vector<std::size_t> picks;
  for (const std::int64_t rows : {70, 1, 29}) {
    const std::vector<Pick> taken = sample.picks_from({.groups = {10, rows}});
    picks.push_back(taken.size());
    for (const Pick& pick : taken) {
      EXPECT_EQ(pick.weight, 100);
      const Extent place = pick.box.first;
      EXPECT_TRUE(place.x < 10 && place.y < rows && place.z == 0);
    }
  }
  EXPECT_THAT(picks, ElementsAre(7, 0, 3));
}

}  // namespace
}  // namespace portune::worker
