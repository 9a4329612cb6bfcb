// Shape models, on a simulated tiled kernel whose true times are known at every shape.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/cover.hpp"
#include "analysis/shapes/assessment.hpp"
#include "analysis/shapes/state.hpp"
#include "analysis/shapes/stored.hpp"
#include "analysis/shapes/training.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/space/space.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis::shapes {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::int64_t whole(const Value& value) { return std::get<std::int64_t>(value); }

Target card(std::uint32_t units, std::int64_t local_bytes = 65536) {
  return {{.model = "Card", .kind = DeviceKind::gpu, .compute_units = units}, local_bytes, 1024};
}

/// Large tiles are efficient, but are wasted on edges and leave compute units idle.
class TiledRun {
 public:
  SpaceDefinition space = {
      .parameters = {{"tile_x", {8, 32, 128}}, {"tile_y", {8, 32, 128}}, {"vector", {1, 4}}},
      .conditions = {"width % vector == 0"}};
  /// May change each result.
  std::function<void(const Shape&, const Values&, Measurement&)> tamper = [](auto&&...) {};
  Run run;

  void tune(const Shape& shape, const Target& target) {
    ProblemBundle bundle;
    store_terms({{"width", "height"}, space}, bundle);
    const auto problem = static_cast<ProblemId>(run.problems().size());
    run.add(ProblemRecord{"tiled",
                          {{"sizes", std::to_string(problem)}},
                          names_of(space.parameters),
                          {{"width", shape[0]}, {"height", shape[1]}}});
    run.add(DeviceRecord{target.device_class});
    SessionRecord session{.problem = problem, .devices = {problem}, .files = bundle.files};
    store_limits(std::array{GroupLimits{target.local_bytes, target.group_items}}, session);
    run.add(session);
    SpaceDefinition sized = space;
    sized.constants = {{"width", shape[0]}, {"height", shape[1]}};
    const Space valid(sized);
    for (PointIndex point = 0; point < valid.size(); ++point) {
      Measurement measurement = measure(shape, valid.at(point), target);
      tamper(shape, valid.at(point), measurement);
      run.add(ResultRecord{problem, problem, valid.at(point), 0, 0, measurement});
    }
  }

  void tune_drawn(std::size_t count, std::uint64_t seed, const Target& target = card(16)) {
    Dice dice(seed);
    const auto draw = [&] { return static_cast<std::int64_t>(std::exp2(3 + 8 * dice.unit())); };
    for (std::size_t i = 0; i < count; ++i) {
      tune({i % 2 == 0 ? draw() / 4 * 4 : draw(), draw()}, target);
    }
  }

  [[nodiscard]] DataSet data() const {
    std::vector<std::string> notes;
    return data_set_of({&run, 1}, {}, notes);
  }

  /// Spares the search for the formula.
  [[nodiscard]] Model model() const { return train(data(), {{{{0}, {0}}, {{1}, {1}}}}); }

 private:
  static Measurement measure(const Shape& shape, const Values& values, const Target& target) {
    const std::int64_t x = whole(values[0]);
    const std::int64_t y = whole(values[1]);
    const std::int64_t groups = groups_for(shape[0], x) * groups_for(shape[1], y);
    const auto waves = static_cast<double>(groups_for(groups, target.device_class.compute_units));
    const auto counter = [](std::string_view name, std::int64_t value) {
      return Counter{.name = std::string(name), .value = static_cast<double>(value)};
    };
    return {.time_ms = waves * static_cast<double>(x * y + 12 * (x + y)) *
                       (whole(values[2]) == 4 ? 0.8 : 1),
            .counters = {counter(counted::launches, 1), counter(counted::groups, groups),
                         counter(counted::local_memory, x * y)}};
  }
};

Values picked(const Picker& picker, const Shape& shape) {
  return picker.candidates()[picker.pick(shape).value().candidate];
}

TEST(Cover, TakesWhatAddsMostAndThenTheRunnersUp) {
  const std::vector<std::vector<Coverage>> options = {
      {{0, 0.9}, {1, 0.9}}, {{0, 1.0}, {1, 0.9}}, {{2, 1.0}}, {}, {{2, 0.5}}};
  EXPECT_THAT(cover(options, std::vector<double>{1, 1, 1}, 9, 0), ElementsAre(1, 2, 0, 4));
  EXPECT_THAT(cover(options, std::vector<double>{1, 1, 5}, 1, 0), ElementsAre(2));
}

TEST(GridFormula, IsFoundFromTheResultsThoughSomeHaveASecondKernel) {
  TiledRun tiled;
  tiled.tamper = [](const Shape& shape, const Values& values, Measurement& measurement) {
    if (whole(values[2]) == 4) {
      measurement.counters[0].value = 2;
      measurement.counters[1].value += static_cast<double>(groups_for(shape[0] * shape[1], 100));
    }
  };
  tiled.tune_drawn(30, 1);
  const GridFormula formula = find_grid_formula(tiled.data());
  EXPECT_EQ(formula.groups(Shape{1000, 77}, Values{32, 8, 1}), 32 * 10);
  EXPECT_EQ(formula.groups(Shape{9, 4097}, Values{8, 128, 1}), 2 * 33);
}

TEST(ShapeModel, BeatsTheSimplerRulesOnShapesAndADeviceThatItNeverSaw) {
  TiledRun tiled;
  tiled.tune_drawn(70, 1, card(8));
  tiled.tune_drawn(70, 2, card(64));
  const Model model = tiled.model();
  for (const std::uint32_t units : {64U, 24U}) {
    TiledRun test;
    test.tune_drawn(60, 3, card(units));
    const std::vector<Verdict> verdicts = assess(model, tiled.data(), test.data());
    ASSERT_GT(verdicts.size(), 55);
    const double mean = tally(verdicts, 0).geometric_mean;
    EXPECT_GT(mean, 0.95) << units;
    EXPECT_GT(mean, tally(verdicts, 1).geometric_mean + 0.02) << units;
    EXPECT_GT(mean, tally(verdicts, 2).geometric_mean + 0.1) << units;
    EXPECT_EQ(model.picker(card(units)).knows_device(), units == 64);
  }
}

TEST(ShapeModel, LearnsAClearRuleFromAHandfulOfResults) {
  TiledRun tiled;
  tiled.space = {.parameters = {{"tile_x", {1, 4, 64}}, {"tile_y", {1}}, {"vector", {1}}}};
  tiled.tamper = [](const Shape& shape, const Values& values, Measurement& measurement) {
    const std::map<std::int64_t, double> times = {{1, 8}, {4, 1}, {64, shape[0] < 2000 ? 4 : 0.25}};
    measurement = {.time_ms = times.at(whole(values[0]))};
  };
  for (std::int64_t width = 64; width <= 65536; width *= 2) {
    tiled.tune({width, 1}, card(16));
  }
  const Picker picker = train(tiled.data(), {}).picker(card(16));
  EXPECT_EQ(whole(picked(picker, {192, 1})[0]), 4);
  EXPECT_EQ(whole(picked(picker, {12288, 1})[0]), 64);
}

TEST(ShapeModel, IsNotJudgedByShapesThatItWasTrainedOn) {
  TiledRun tiled;
  tiled.tune_drawn(6, 1);
  const DataSet data = tiled.data();
  EXPECT_TRUE(assess(tiled.model(), data, data).empty());
  DataSet new_driver = data;
  new_driver.targets[0].device_class.driver = "2";
  EXPECT_TRUE(assess(tiled.model(), data, new_driver).empty());
  EXPECT_EQ(cross_validate(data, {}).size(), 6);
}

TEST(ShapeModel, NeverPicksWhatIsRuledOutWasWrongOrDoesNotFit) {
  TiledRun tiled;
  const Values wrong_once = {128, 128, 4};
  const Values crashed_once = {128, 128, 1};
  tiled.tune_drawn(20, 1);
  ASSERT_THAT(tiled.model().picker(card(16)).candidates(),
              ::testing::IsSupersetOf({wrong_once, crashed_once}));
  tiled.tamper = [&](const Shape&, const Values& values, Measurement& measurement) {
    if (values == wrong_once || values == crashed_once) {
      measurement.status = values == wrong_once ? Status::wrong_result : Status::runtime_failed;
    }
  };
  tiled.tune({12, 9}, card(16));
  const Model model = tiled.model();
  const Picker picker = model.picker(card(16));
  EXPECT_THAT(picker.candidates(),
              ::testing::Not(::testing::Contains(::testing::AnyOf(wrong_once, crashed_once))));
  const Picker small = model.picker(card(16, 300));
  for (std::int64_t width = 1; width < 5000; width += 37) {
    EXPECT_EQ(width % whole(picked(picker, {width, 2000})[2]), 0);
    const Values values = picked(small, {width, 2000});
    EXPECT_LE(whole(values[0]) * whole(values[1]), 300);
  }
  EXPECT_FALSE(model.picker(card(16, 10)).pick(Shape{64, 64}));
}

TEST(ShapeModel, KeepsToAConditionThatHasASizeWrittenIntoIt) {
  TiledRun tiled;
  for (const std::int64_t width : {40, 400, 4000}) {
    tiled.space.conditions = {"tile_x <= " + std::to_string(width)};
    tiled.tune({width, 4000}, card(16));
  }
  const Picker picker = tiled.model().picker(card(16));
  for (const Values& candidate : picker.candidates()) {
    EXPECT_LE(whole(candidate[0]), 40);
  }
}

TEST(ShapeModel, StaysWithinTheShapesThatRanIfLocalMemoryGrowsWithThem) {
  TiledRun tiled;
  tiled.tamper = [](const Shape& shape, const Values& values, Measurement& measurement) {
    measurement.counters[2].value = static_cast<double>(shape[0] * whole(values[1]));
    measurement.status = measurement.counters[2].value > 65536 ? Status::invalid : Status::ok;
  };
  for (const std::int64_t width : {100, 200, 500, 1000, 4000}) {
    tiled.tune({width, 4000}, card(16));
  }
  const Picker picker = tiled.model().picker(card(16));
  EXPECT_EQ(whole(picked(picker, {500, 4000})[1]), 128);
  EXPECT_LE(whole(picked(picker, {600, 4000})[1]), 32);
  EXPECT_FALSE(picker.pick(Shape{9000, 4000}));
  EXPECT_TRUE(picker.pick(Shape{500, 90000}));
}

TEST(ShapeModel, SaysWhenAShapeIsFarAndSurvivesAnyShape) {
  TiledRun tiled;
  tiled.tune_drawn(40, 1);
  const Picker picker = tiled.model().picker(card(16));
  EXPECT_FALSE(picker.pick(Shape{150, 130}).value().is_far);
  EXPECT_TRUE(picker.pick(Shape{150, 100'000}).value().is_far);
  EXPECT_TRUE(picker.pick(Shape{0, std::numeric_limits<std::int64_t>::max()}).value().is_far);
  EXPECT_THROW(std::ignore = picker.pick(Shape{8}), InputError);
  EXPECT_THROW(std::ignore = picker.pick(Shape{8, -1}), InputError);
}

TEST(ShapeModel, PicksTheSameOnceStoredAndRefusesDamageOrANewerVersion) {
  TiledRun tiled;
  tiled.space.parameters.push_back({"layout", {"1", "rows"}});
  tiled.space.parameters.push_back({"padded", {false, true}});
  tiled.tune_drawn(8, 1);
  const Model model = tiled.model();
  ModelFile file{.path = "m.h5", .models = {model.stored()}};
  const Picker original = model.picker(card(16));
  const Picker restored = Model(file).picker(card(16));
  EXPECT_EQ(restored.candidates(), original.candidates());
  for (std::int64_t size = 5; size < 3000; size = size * 3 / 2) {
    EXPECT_EQ(picked(restored, {size, 3000 - size}), picked(original, {size, 3000 - size}));
  }

  ModelState damaged = model.state();
  damaged.ranges.pop_back();
  const auto expect_refusal = [&](const char* complaint) {
    EXPECT_THAT([&] { return Model(file); }, ThrowsMessage<InputError>(HasSubstr(complaint)));
  };
  file.models = {stored(damaged)};
  expect_refusal("m.h5");
  file.models = {model.stored()};
  ++file.models[0].version;
  expect_refusal("version");
}

}  // namespace
}  // namespace portune::analysis::shapes
