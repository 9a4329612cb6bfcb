// What `tune` does with the cost model.
#include <gmock/gmock.h>

#include "orchestrator/tuning/modelled_openers.hpp"
#include "portune/random.hpp"
#include "store/run_file.hpp"
#include "tests/devices/mock_card.hpp"
#include "tests/orchestrator/rig.hpp"
#include "tests/support/tuning.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Counter figure(std::string name, double value) { return {.name = std::move(name), .value = value}; }

std::vector<Counter> probed_card() {
  return {figure("global_bandwidth_gb_s", 1000),
          figure("fp32_interleaved_gflop_s", 64e3),
          figure("group_time_ns", 1),
          figure("base_power_w", 100),
          figure("memory_power_w", 400),
          figure("arithmetic_power_w", 150)};
}

std::vector<Counter> counts_with(double bytes, double instructions = 0) {
  return {figure("batch_instructions", instructions), figure("compulsory_bytes", bytes),
          figure("group_footprint_bytes", bytes)};
}

/// How many readings it takes to find the least energy where that follows the bytes moved, which
/// neither the parameter nor the time gives away. The counts of the first `counted` are known.
std::size_t readings_with_counts_of(std::int64_t counted) {
  const auto bytes_of = [](std::int64_t x) {
    return 1e9 * random_unit(1, static_cast<std::uint64_t>(x));
  };
  const auto time_of = [](std::int64_t x) { return 1 + static_cast<double>(x) / 200; };
  // The model is a tenth off.
  const auto energy_of = [&](std::int64_t x) { return 0.11 * time_of(x) + 0.33e-9 * bytes_of(x); };
  Rig rig(100, {.strategy = "random", .goal = {"energy", {}}}, {0});
  rig.behaviour = [&](Slot, std::int64_t x, worker::Job::Kind) { return taking(time_of(x)); };
  rig.meter = [&](std::int64_t x, worker::Job::Kind) {
    return std::vector{figure("energy_j", energy_of(x))};
  };
  std::map<Values, std::vector<Counter>> counts;
  for (std::int64_t x = 0; x < counted; ++x) {
    counts[{x}] = counts_with(bytes_of(x));
  }
  rig.searches[0]->calibrate(probed_card(), counts);
  rig.run();
  EXPECT_EQ(x_of(rig.searches[0]->leaderboard().entries().front().configuration),
            std::ranges::min(all_below(100), {}, energy_of));
  return rig
      .where([](const Decisions::Result& result) {
        return result.final_round == 0 && value_of(result.measurement.counters, "energy_j");
      })
      .size();
}

TEST(StoredCounts, SpareReadingsAndMisleadNoSearchThatHasOnlySome) {
  EXPECT_LT(3 * readings_with_counts_of(100), readings_with_counts_of(0));
  EXPECT_GT(readings_with_counts_of(50), 0U);
}

TEST(ModelledOpeners, AreTheBestForTheGoalOfWhatAnotherClassHasRun) {
  const testing::Tuning tuning({.parameters = testing::counting_parameter("p", 8)});
  ASSERT_EQ(tuning.tune({"--strategy", "exhaustive"}).status, 0);
  store::RunWriter writer(tuning.output());
  // 5 and 6 are the fastest, and 2 draws so little that it takes the least energy.
  writer.add(CountRecord{0, {std::int64_t{1}}, {}, counts_with(3e9)});
  writer.add(CountRecord{0, {std::int64_t{2}}, {}, counts_with(0, 2e9)});
  writer.add(CountRecord{0, {std::int64_t{5}}, {}, counts_with(1.1e9)});
  writer.add(CountRecord{0, {std::int64_t{6}}, {}, counts_with(1e9)});

  PlannedDevice card{.examination = {.attributes = probed_card()}};
  card.placed.info.device_class.kind = DeviceKind::gpu;
  card.placed.info.device_class.compute_units = 1;
  const auto openers = [&](const TuneOptions& options) {
    const ProblemBundle bundle = worker::gather_problem(tuning.problem(), {});
    const TuningPlan plan = plan_tuning(options, bundle, worker::describe_problem(bundle));
    const auto classes = modelled_openers(plan, writer.run(), {&card, 1});
    std::vector<std::int64_t> values;
    std::ranges::transform(classes.at(0), std::back_inserter(values), x_of);
    return values;
  };
  EXPECT_THAT(openers({}), ElementsAre(6, 5));
  EXPECT_THAT(openers({.objective = "energy"}), ElementsAre(2, 6));
  EXPECT_THAT(openers({.budget = 4}), ElementsAre(6));
  EXPECT_THAT(openers({.pins = {"p=0,1,2,5"}}), ElementsAre(5));
  EXPECT_THAT(openers({.strategy = "random"}), IsEmpty());
  card.examination = {};
  EXPECT_THAT(openers({}), IsEmpty());
}

TEST(ModelledOpeners, AreTriedByACardWhoseProbeIsInTheFile) {
  const testing::Tuning tuning({.parameters = testing::counting_parameter("p", 64)});
  tuning.tune({"--strategy", "exhaustive", "--budget", "12"});
  tuning.tune({"--budget", "1"}, testing::on_mock_card(""));
  {
    store::RunWriter writer(tuning.output());
    writer.add(
        ProbeRecord{static_cast<DeviceId>(writer.run().devices().size() - 1), probed_card()});
    writer.add(CountRecord{0, {std::int64_t{7}}, {}, counts_with(2e9)});
    writer.add(CountRecord{0, {std::int64_t{10}}, {}, counts_with(1e9)});
    writer.close();
  }
  tuning.tune({"--budget", "4"}, testing::on_mock_card(""));
  std::vector<std::int64_t> tried;
  for (const testing::StoredResult& result : tuning.searched()) {
    if (result.session == 2) {
      tried.push_back(result.integer("p"));
    }
  }
  EXPECT_THAT(tried, ::testing::Contains(10));
}

}  // namespace
}  // namespace portune::orchestrator
