#include <gmock/gmock.h>

#include "analysis/prediction/hedging.hpp"
#include "analysis/prediction/portability_model.hpp"
#include "analysis/prediction/size_scaling.hpp"
#include "analysis/prediction/validation.hpp"
#include "core/error.hpp"
#include "store/data.hpp"
#include "store/model_file.hpp"
#include "tests/analysis/roofline_cluster.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::analysis {
namespace {

using testing::dense;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::roofline_profiles;
using testing::roofline_suite;
using testing::RooflineDevice;
using testing::RooflineKernel;
using testing::slow;
using ::testing::ThrowsMessage;
using testing::wide;

const RooflineKernel copy_kernel{"copy", 3};
const RooflineKernel crunch_kernel{"crunch", 700};
constexpr std::int64_t large = 1 << 23;

MATCHER_P2(IsWithin, share, expected, "") { return std::abs(arg / expected - 1) <= share; }

PortabilityModel roofline_model() { return {roofline_suite(), roofline_profiles()}; }

TEST(Prediction, TellsMemoryBoundFromComputeBoundFromAnyDevice) {
  const PortabilityModel model = roofline_model();
  const std::vector devices = {wide, dense, slow};
  for (const RooflineKernel& kernel : {copy_kernel, crunch_kernel}) {
    for (const RooflineDevice& source : devices) {
      const Forecasts answer = model.predict({{source.run(kernel, large)}}, model.devices());
      EXPECT_THAT(answer.warnings, IsEmpty());
      for (std::size_t i = 0; i < devices.size(); ++i) {
        const Forecast& forecast = answer.times[i].value();
        EXPECT_THAT(forecast.median_ms, IsWithin(0.2, devices[i].run(kernel, large).time_ms))
            << kernel.name << " from " << source.name << " on " << devices[i].name;
        EXPECT_TRUE(forecast.low_ms <= forecast.time_ms && forecast.time_ms <= forecast.high_ms);
        EXPECT_EQ(forecast.basis == Forecast::Basis::measured, devices[i].name == source.name);
      }
    }
  }
}

TEST(Prediction, IsLessSureOfAnApplicationIfItSawOnlySyntheticKernels) {
  std::vector<Observation> generated = roofline_suite();
  for (Observation& observation : generated) {
    observation.workload.insert(0, "synthetic/");
  }
  const PortabilityModel model(generated, roofline_profiles());
  const auto forecast_for = [&](const std::string& name) {
    return model.predict({{wide.run({name, 3}, large)}}, model.devices()).times[1].value();
  };

  EXPECT_GT(forecast_for("mine").deviation(), 1.5 * forecast_for("synthetic/new").deviation());
  EXPECT_DOUBLE_EQ(forecast_for("mine").time_ms, forecast_for("synthetic/new").time_ms);
}

TEST(Prediction, GivesTheSameRatiosForAnyNumberOfSteps) {
  const PortabilityModel model = roofline_model();
  const auto on_dense = [&](std::int64_t steps) {
    return model.predict({{wide.run(copy_kernel, large, steps)}}, model.devices())
        .times[1]
        ->time_ms;
  };
  EXPECT_THAT(on_dense(1000), IsWithin(1e-3, 1000 * on_dense(1)));
}

TEST(Prediction, DoesNotDependOnTheOrderOfItsData) {
  std::vector<Observation> shuffled = roofline_suite();
  Dice(3).shuffle(shuffled);
  const Query query{{wide.run(crunch_kernel, large)}};
  EXPECT_THAT(
      PortabilityModel(shuffled, {}).predict(query, roofline_profiles()).times[2]->time_ms,
      IsWithin(1e-3, roofline_model().predict(query, roofline_profiles()).times[2]->time_ms));
}

TEST(Prediction, LearnsFromATableWithGaps) {
  std::vector<Observation> observations = roofline_suite(20);
  Dice dice(2);
  std::erase_if(observations, [&](const Observation&) { return dice.chance(0.25); });
  for (Observation& observation : observations) {
    observation.counters.resize(dice.chance(0.5) ? 1 : 2);
  }
  const PortabilityModel model(observations, roofline_profiles());
  EXPECT_THAT(
      model.predict({{wide.run(crunch_kernel, large)}}, model.devices()).times[1]->median_ms,
      IsWithin(0.2, dense.run(crunch_kernel, large).time_ms));
}

TEST(Prediction, IsLessSureWithoutTheCountersThatMatter) {
  const PortabilityModel model = roofline_model();
  const Observation full = slow.run({"middling", 40}, large);
  Observation bare = full;
  bare.extent = {};
  bare.counters = {{"unheard_of", "", "", 7}};
  EXPECT_GT(model.predict({{bare}}, model.devices()).times[1]->deviation(),
            2 * model.predict({{full}}, model.devices()).times[1]->deviation());
}

TEST(Prediction, SaysWhenAQueryIsFarFromTheTrainingData) {
  const PortabilityModel model = roofline_model();
  EXPECT_THAT(model.predict({{wide.run({"odd", 1e6}, large)}}, model.devices()).warnings,
              ElementsAre(HasSubstr("work_operations is 8.39e+12")));
}

TEST(Prediction, RelatesDevicesThatShareNoWorkloadThroughAThird) {
  const PortabilityModel model(
      {wide.run(copy_kernel, large), slow.run(copy_kernel, large),
       slow.run({"other", 3}, 2 * large), dense.run({"other", 3}, 2 * large)},
      roofline_profiles());
  const Forecasts answer = model.predict({{wide.run(copy_kernel, large)}}, model.devices());
  EXPECT_THAT(answer.times[1]->time_ms, IsWithin(0.2, dense.run(copy_kernel, large).time_ms));
  EXPECT_THAT(answer.warnings, ElementsAre("no workload was trained on both wide and dense"));
}

TEST(Prediction, KnowsADeviceUnderANewDriverButNotWithFewerUnits) {
  DeviceClass changed = dense.profile().device_class;
  changed.driver = "2";
  EXPECT_EQ(roofline_model().find(changed), 1U);
  changed.compute_units = 4;
  EXPECT_EQ(roofline_model().find(changed), std::nullopt);
}

TEST(Prediction, GoesToAndFromADeviceThatWasOnlyProbed) {
  const PortabilityModel model = roofline_model();
  const RooflineDevice next{"next", 1200, 3500, 8};
  const std::vector targets = {next.profile(), slow.profile(), DeviceProfile{{.model = "unknown"}}};
  for (const RooflineKernel& kernel : {copy_kernel, crunch_kernel}) {
    const Forecasts there = model.predict({{slow.run(kernel, large)}}, targets);
    EXPECT_THAT(there.times[0]->time_ms, IsWithin(0.25, next.run(kernel, large).time_ms));
    EXPECT_EQ(there.times[0]->basis, Forecast::Basis::attributes);
    EXPECT_EQ(there.times[2], std::nullopt);
    const Forecasts back = model.predict({{next.run(kernel, large)}}, targets);
    EXPECT_THAT(back.times[1]->median_ms, IsWithin(0.25, slow.run(kernel, large).time_ms));
    EXPECT_THAT(back.warnings, ElementsAre(HasSubstr("not trained on next")));
  }
  EXPECT_THAT([&] { return model.predict({{next.run(copy_kernel, large)}}, model.devices()); },
              ThrowsMessage<InputError>(HasSubstr("measured on 'next'")));
}

TEST(Prediction, ScalesASmallInputToEveryDevice) {
  const PortabilityModel model = roofline_model();
  const Forecasts answer = model.predict(
      {{slow.run(crunch_kernel, large / 64, 2)}, crunch_kernel.at(large, 50)}, model.devices());
  EXPECT_THAT(answer.times[0]->median_ms,
              IsWithin(0.25, wide.run(crunch_kernel, large, 50).time_ms));
  EXPECT_THAT(answer.times[0]->overhead_ms, IsWithin(0.01, 50 * 0.008));
  EXPECT_EQ(answer.times[2]->basis, Forecast::Basis::scaled);
}

TEST(SizeScaling, SeparatesOverheadFromWorkAndWidensWithDistance) {
  // Launches take two thirds and one third of these times.
  const std::vector measured = {dense.run(copy_kernel, 1 << 18), dense.run(copy_kernel, 1 << 20)};
  const Pace unprobed({}, {});
  const Forecast near = resized(measured, copy_kernel.at(1 << 21), unprobed).forecast;
  const Forecast far = resized(measured, copy_kernel.at(1 << 26), unprobed).forecast;
  EXPECT_THAT(far.time_ms, IsWithin(0.15, dense.run(copy_kernel, 1 << 26).time_ms));
  EXPECT_THAT(far.overhead_ms, IsWithin(0.15, 0.02));
  EXPECT_GT(far.deviation(), 2 * near.deviation());
}

TEST(SizeScaling, FindsThePowerOfASizeWithoutDeclaredWork) {
  std::vector<Observation> measured;
  for (const std::int64_t n : {1000, 2000, 4000}) {
    measured.push_back(slow.run(copy_kernel, n * n));
    measured.back().extent = {{{"n", n}}};
  }
  EXPECT_THAT(resized(measured, {{{"n", 16000}}}, Pace({}, {})).forecast.time_ms,
              IsWithin(0.1, slow.run(copy_kernel, std::int64_t{16000} * 16000).time_ms));
}

TEST(Hedging, GivesASlowDeviceOfUncertainSpeedLess) {
  EXPECT_DOUBLE_EQ(split_slowdown(0, std::log(3)), 2);
  const std::vector<Outcome> outcomes = {{1, {0, 1.8}}, {1, {0, 2}}, {1, {0, 2.2}}};
  const std::vector<Interval> bounds = {{0, 0}, {1.7, 2.3}};
  EXPECT_THAT(hedged(std::vector{0.0, 2.0}, bounds, outcomes),
              ElementsAre(0, ::testing::DoubleNear(2.2, 0.08)));
}

TEST(Validation, CannotLearnAnApplicationFromItself) {
  // Each application has a ratio of its own, which its counter would give away to a leaking test.
  std::vector<Observation> observations;
  Dice dice(5);
  for (int application = 0; application < 10; ++application) {
    const double ratio = std::exp(3 * dice.unit());
    for (int workload = 0; workload < 4; ++workload) {
      Observation first =
          wide.run({std::to_string(application), 1.0 + application}, large + workload);
      Observation second = first;
      second.device.model = "second";
      second.time_ms *= ratio;
      observations.insert(observations.end(), {first, second});
    }
  }
  const Validation validation = validate(TrainingSet(observations, {}), 0).value();
  EXPECT_EQ(validation.predictions, 40U);
  EXPECT_GT(validation.medians.time_geometric_mean, 1.25);
}

TEST(Validation, MeetsTheTargetsOnPublicData) {
  const auto path = testing::public_data_path("portability/opendwarfs.csv.gz");
  if (!std::filesystem::exists(path)) {
    GTEST_SKIP() << path << " is absent";
  }
  const TrainingSet training(observations_in(store::read_data(path)), {});
  const Validation validation =
      validate(training, training.find({.model = "gtx1080", .backend = imported})).value();
  EXPECT_EQ(validation.folds, 11U);
  EXPECT_NEAR(validation.typical_speed.split_geometric_mean, 1.60, 0.01);
  EXPECT_LE(validation.model.split_geometric_mean, 1.35);
  EXPECT_LE(validation.model.split_median, 1.12);
  EXPECT_NEAR(validation.coverage, 0.8, 0.08);
}

TEST(Observations, AreTheWinnersAtEachSizeOfThePresentCode) {
  std::vector<Record> records = {DeviceRecord{.device_class = {.model = "A"}}};
  SessionId session = 0;
  for (const auto& [code, n] : {std::pair("old", 1), {"new", 2}, {"new", 3}}) {
    records.emplace_back(ProblemRecord{.name = "rodinia/blur",
                                       .identity = {{"kernel source", code}},
                                       .parameters = {"X", "Y"},
                                       .sizes = {{"n", n}}});
    records.emplace_back(SessionRecord{.problem = session, .devices = {0}});
    for (ResultRecord result : {testing::timed(1, 20.0 * n), testing::timed(2, 10.0 * n),
                                testing::timed(3, n), testing::failed(3, Status::wrong_result)}) {
      result.session = session;
      records.emplace_back(result);
    }
    ++session;
  }
  const std::vector<Observation> observations = observations_in(testing::run_of(records));
  ASSERT_EQ(observations.size(), 2U);
  EXPECT_EQ(observations[0].time_ms, 20);
  EXPECT_EQ(observations[1].time_ms, 30);
  EXPECT_EQ(observations[1].application, "rodinia/blur");
}

/// The file holds `roofline_suite(3)` and `roofline_profiles()`, and must never be written again.
TEST(ModelFile, OfVersion1OpensWhole) {
  const PortabilityModel stored(
      store::read_models(testing::source_path("tests/store/model_version1/model.h5")));
  const std::vector<Observation> expected = roofline_suite(3);
  ASSERT_EQ(stored.observations().size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Observation& found = stored.observations()[i];
    EXPECT_EQ(found.workload + found.application, expected[i].workload + expected[i].application);
    EXPECT_EQ(found.device, expected[i].device);
    EXPECT_EQ(found.extent.sizes, expected[i].extent.sizes);
    EXPECT_EQ(found.extent.work.value().unit, "updates");
    EXPECT_DOUBLE_EQ(found.extent.work->operations, expected[i].extent.work->operations);
    EXPECT_DOUBLE_EQ(found.time_ms, expected[i].time_ms);
    EXPECT_EQ(found.counters.at(1),
              (Counter{"launched_items", "count", "", found.extent.work->amount}));
  }
  EXPECT_EQ(value_of(stored.devices().at(1).attributes, attribute::fp32_rate), 8000);
}

TEST(ModelFile, KeepsSeveralKindsAndRefusesANewerOrDamagedOne) {
  const testing::TemporaryFolder folder;
  const auto reopened = [&](const StoredModel& model) {
    StoredModel other{.kind = "other"};
    other.tables["a/b"].add("50% / .", std::vector<std::string>{"two\nlines"});
    store::write_models({.models = {other, model}}, folder / "m.h5");
    const ModelFile file = store::read_models(folder / "m.h5");
    EXPECT_THAT(file.models.front().table("a/b").texts("50% / ."), ElementsAre("two\nlines"));
    return PortabilityModel(file);
  };
  StoredModel model = roofline_model().stored();
  const Query query{{wide.run(copy_kernel, large)}};
  EXPECT_EQ(reopened(model).predict(query, roofline_profiles()).times[1]->time_ms,
            roofline_model().predict(query, roofline_profiles()).times[1]->time_ms);
  model.tables["devices"] = {};
  EXPECT_THAT([&] { return reopened(model); },
              ThrowsMessage<InputError>(HasSubstr("m.h5 is damaged")));
  model.version = 2;
  EXPECT_THAT(
      [&] { return reopened(model); },
      ThrowsMessage<InputError>(HasSubstr("of version 2, but this portune reads up to version 1")));
}

}  // namespace
}  // namespace portune::analysis
