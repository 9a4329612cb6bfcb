#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/two_stage/forecast.hpp"
#include "analysis/two_stage/stored.hpp"
#include "analysis/two_stage/variation.hpp"
#include "core/error.hpp"

namespace portune::analysis::two_stage {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A kernel whose occupancy peaks at blocks of 128, and whose time follows from that and its size.
Case launch_at(std::int64_t size, std::int64_t block, std::int64_t tile) {
  const double occupancy = 90 / (1 + 0.3 * std::abs(std::log2(static_cast<double>(block) / 128)));
  const double time_ms = static_cast<double>(size) / occupancy / std::sqrt(tile);
  return {.problem = "kernel",
          .device = "card",
          .settings = {{"n", size}, {"block_size_x", block}, {"tile", tile}},
          .outcome = {occupancy, occupancy / 20, time_ms}};
}

std::vector<Case> whole_space() {
  std::vector<Case> cases;
  for (const int size : {1000, 2000, 4000, 8000}) {
    for (const int block : {32, 64, 128, 256}) {
      for (const int tile : {1, 2, 4}) {
        cases.push_back(launch_at(size, block, tile));
      }
    }
  }
  return cases;
}

std::vector<std::string> feature_names(std::span<const Feature> features) {
  std::vector<std::string> names(features.size());
  std::ranges::transform(features, names.begin(), &Feature::name);
  return names;
}

TEST(Trend, PassesBetweenItsPointsAndGoesOnOnlyIfOpen) {
  FeatureRows rows(2);
  std::vector<double> targets;
  for (const double x : {0, 1, 2, 3, 4, 5}) {
    for (const double y : {0, 1}) {
      rows.push_back(std::array{x, y});
      targets.push_back(std::max(x, 2.0) * 3 + y);
    }
  }
  const Trend trend =
      Trend::fit(rows, targets, std::array{Trend::Reach::open, Trend::Reach::closed});

  const auto rise = [&](std::size_t line, double x) {
    return trend.lines[line].at(x) - trend.lines[line].at(0);
  };
  EXPECT_NEAR(rise(0, 1.5), 0, 0.01);
  EXPECT_NEAR(rise(0, 3.5), 4.5, 0.01);
  EXPECT_NEAR(rise(0, 8), 18, 0.05);
  EXPECT_NEAR(rise(1, 50), 1, 0.01);
}

TEST(TwoStage, PredictsUnseenSizesAndChoosesTheBlock) {
  const Model model = Model::train(DataSet(whole_space()));
  const std::vector asked = {launch_at(3000, 64, 2), launch_at(3000, 128, 2),
                             launch_at(3000, 128, 4), launch_at(32000, 256, 1)};

  const std::vector<Forecast> forecasts = forecast(model, asked);

  for (std::size_t row = 0; row < asked.size(); ++row) {
    for (std::size_t target = 0; target < target_names.size(); ++target) {
      EXPECT_NEAR(forecasts[row].outcome[target] / asked[row].outcome[target], 1, 0.03);
    }
  }
  EXPECT_EQ(forecasts[0].best_block, "128");
  EXPECT_EQ(forecasts[0].rank, 3U);
  EXPECT_EQ(forecasts[2].rank, 1U);
  EXPECT_EQ(forecasts[2].caution, Caution::none);
  EXPECT_EQ(forecasts[3].caution, Caution::extrapolated);
}

TEST(TwoStage, PredictsAnOblongFromSquares) {
  const auto grid = [](std::int64_t rows, std::int64_t columns) {
    return Case{.problem = "grid",
                .device = "card",
                .settings = {{"rows", rows}, {"columns", columns}},
                .outcome = {unmeasured, unmeasured, static_cast<double>(rows * columns)}};
  };
  const Model model = Model::train(
      DataSet({grid(64, 64), grid(128, 128), grid(256, 256), grid(512, 512), grid(999, 999)}));

  EXPECT_NEAR(forecast(model, std::vector{grid(100, 900)})[0].outcome[time_target], 90'000, 900);
}

TEST(TwoStage, ReadsNothingOfAQuerysOutcome) {
  const Model model = Model::train(DataSet(whole_space()));
  std::vector asked(2, launch_at(3000, 64, 2));
  asked[1].outcome = {1, 1000, 1e6};

  const std::vector<Forecast> forecasts = forecast(model, asked);

  EXPECT_EQ(forecasts[0].outcome, forecasts[1].outcome);
}

// Were the first stage to see the rows that it predicts for the second, it would pass this noise
// on, and the second would learn to rely on it.
TEST(TwoStage, TheSecondStageGetsNoMoreThanTheFirstCouldPredict) {
  Dice dice(1);
  std::vector<Case> cases;
  for (std::int64_t number = 0; number < 200; ++number) {
    const double noise = std::exp(dice.unit());
    cases.push_back({.problem = "noise",
                     .device = "card",
                     .settings = {{"a", dice.unit()}, {"b", dice.unit()}, {"c", dice.unit()}},
                     .outcome = {10 * noise, unmeasured, noise}});
  }
  const DataSet data(cases);

  const Stages stages =
      Stages::fit(data.valid(), Knowledge::all_static, {.selects_features = false});

  const RegressionTree& first_tree = stages.second.trees.trees.front();
  EXPECT_LT(first_tree.gain(0), 0.15 * first_tree.nodes()[0].variance * 200);
}

TEST(TwoStage, SelectionDropsIdleFeaturesAndNoneThatMatter) {
  Dice dice(2);
  std::vector<Case> cases = whole_space();
  const DataSet lean(cases);
  for (Case& one : cases) {
    for (const char* name : {"p", "q", "r", "s", "t"}) {
      one.settings.push_back({name, 3 + dice.unit()});
    }
  }
  const DataSet padded(cases);

  const Stages from_lean = Stages::fit(lean.valid(), Knowledge::all_static);
  const Stages from_padded = Stages::fit(padded.valid(), Knowledge::all_static);

  EXPECT_THAT(feature_names(from_lean.kept), ElementsAre("n", "block_size_x", "tile"));
  EXPECT_THAT(feature_names(from_padded.kept),
              AllOf(Contains("n"), Contains("block_size_x"), Contains("tile")));
  EXPECT_EQ(from_padded.kept.size(), from_padded.dropped.size());
}

TEST(TwoStage, UsesCompilerResourcesWhereAQueryHasThem) {
  Dice dice(3);
  std::vector<Case> cases = whole_space();
  for (Case& one : cases) {
    one.outcome[time_target] *= one.facts["registers"] = 20 + 100 * dice.unit();
  }
  const Model model = Model::train(DataSet(cases));
  std::vector asked(2, launch_at(2000, 64, 2));
  asked[0].facts["registers"] = 100;

  const std::vector<Forecast> forecasts = forecast(model, asked);

  EXPECT_EQ(forecasts[0].knowledge, Knowledge::all_static);
  EXPECT_NEAR(forecasts[0].outcome[time_target] / asked[0].outcome[time_target], 100, 3);
  EXPECT_EQ(forecasts[1].knowledge, Knowledge::settings);
}

TEST(TwoStage, ALaunchLosesItsFactsOnLeavingAUsualValueThatItDidNotState) {
  const Model model{.layouts = {{"kernel", {{.name = "tile", .usual = std::int64_t{1}}}}}};
  const Case recorded{.problem = "kernel", .facts = {{"registers", 40}}};

  const std::vector<Case> cases =
      varied(model, {recorded}, {}, std::vector<std::string>{"tile=1,2"});

  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].facts, recorded.facts);
  EXPECT_TRUE(cases[1].facts.empty());
}

TEST(TwoStage, NeverChoosesWhatWasWrongOrLooksBoundToFail) {
  std::vector<Case> cases = whole_space();
  for (const int tile : {1, 2, 4}) {
    cases.push_back(launch_at(1000, 2048, tile));
    cases.back().status = Status::invalid;
    cases.back().outcome = no_outcome;
  }
  Case wrong = launch_at(1000, 128, 4);
  wrong.status = Status::wrong_result;
  wrong.outcome = no_outcome;
  cases.insert(cases.begin(), wrong);
  const Model model = Model::train(DataSet(cases));

  const std::vector<Forecast> forecasts = forecast(
      model,
      std::vector{launch_at(8000, 128, 4), launch_at(1000, 2048, 3), launch_at(8000, 32, 4)});

  EXPECT_EQ(forecasts[0].caution, Caution::fails);
  EXPECT_TRUE(std::isnan(forecasts[0].outcome[time_target]));
  EXPECT_EQ(forecasts[0].best_block, "32");
  EXPECT_EQ(forecasts[1].caution, Caution::may_fail);
  EXPECT_EQ(forecasts[1].rank, std::nullopt);
}

TEST(TwoStage, HoldsOutWholeSizesConfigurationsDevicesAndProblems) {
  std::vector<Case> cases;
  for (const auto& [problem, device] : {std::pair{"a", "x"}, {"a", "y"}, {"b", "x"}}) {
    for (Case one : whole_space()) {
      one.problem = problem;
      one.device = device;
      cases.push_back(one);
    }
  }
  const DataSet data(cases);
  const Layout& layout = data.subjects().front().layout;

  for (const HeldOut held_out : all_held_out) {
    const auto unit_of = [&](const Example* example) {
      const Case& one = *example->source;
      return std::array{layout.key(one, {Role::block, Role::parameter}),
                        layout.key(one, {Role::size}), layout.key(one, {Role::size}), one.device,
                        one.problem}[static_cast<std::size_t>(held_out)];
    };
    const std::vector<Split> splits = splits_of(data, held_out);
    EXPECT_FALSE(splits.empty());
    for (const Split& split : splits) {
      std::set<std::string> seen;
      std::ranges::transform(split.training, std::inserter(seen, seen.end()), unit_of);
      EXPECT_EQ(
          std::ranges::count_if(split.held_out,
                                [&](const Example* one) { return seen.contains(unit_of(one)); }),
          0)
          << to_text(held_out);
    }
  }
}

TEST(TwoStage, ScoresShowWhatCannotBePredicted) {
  Dice dice(4);
  std::vector<Case> cases = whole_space();
  for (Case& one : cases) {
    one.outcome[time_target] = std::exp(2 * dice.unit());
  }

  for (const HeldOutScore& entry : Model::train(DataSet(cases)).scores) {
    EXPECT_LT(entry.score.errors[eligible_target], 0.1) << to_text(entry.held_out);
    EXPECT_GT(entry.score.errors[time_target], 0.4) << to_text(entry.held_out);
  }
}

TEST(TwoStage, TakesEverySizeOfTheCurrentCodeAndOnlyStaticCounters) {
  portune::Run run;
  run.add(DeviceRecord{.device_class = {.model = "card", .compute_units = 8}});
  for (ProblemId id = 0;
       const auto& [size, source] : {std::pair{1, "old"}, {2, "new"}, {3, "new"}}) {
    run.add(ProblemRecord{.name = "kernel",
                          .identity = {{"kernel source", source}, {"sizes", std::to_string(size)}},
                          .parameters = {"p"},
                          .sizes = {{"n", size}}});
    run.add(SessionRecord{.problem = id, .devices = {0}});
    run.add(ResultRecord{.session = id++,
                         .configuration = {std::int64_t{1}},
                         .measurement = {.time_ms = 2,
                                         .counters = {{.name = "registers", .value = 32},
                                                      {.name = "launches", .value = 10},
                                                      {.name = "launched_groups", .value = 50},
                                                      {.name = "sm_active_cycles", .value = 7},
                                                      {.name = "sm_occupancy_percent", .value = 1},
                                                      {.name = "eligible_warps", .value = 3}}}});
  }
  std::vector<std::string> notes;

  const std::vector<Case> cases = cases_of({&run, 1}, notes);

  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(*cases[0].find("n"), Value(std::int64_t{2}));
  EXPECT_EQ(cases[0].facts, (std::map<std::string, double>{
                                {"compute_units", 8}, {"launched_groups", 5}, {"registers", 32}}));
  EXPECT_THAT(cases[0].outcome, ElementsAre(1, 3, 2));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("kernel has changed")));
}

class StoredTwoStage : public ::testing::Test {
 protected:
  static std::vector<Case> rough_space() {
    Dice dice(5);
    std::vector<Case> cases = whole_space();
    for (Case& one : cases) {
      one.outcome[time_target] *= 1 + dice.unit();
    }
    return cases;
  }

  std::vector<Case> cases = rough_space();
  Model model = Model::train(DataSet(cases));
  ModelFile file{.path = "model.h5", .models = {stored(model)}};
};

TEST_F(StoredTwoStage, PredictsAsItDidBefore) {
  const std::vector<Forecast> before = forecast(model, cases);
  const std::vector<Forecast> after = forecast(restored(file), cases);

  EXPECT_TRUE(std::ranges::equal(before, after, {}, &Forecast::outcome, &Forecast::outcome));
}

TEST_F(StoredTwoStage, IsRefusedOrStillWorksWhateverIntegerIsDamaged) {
  int refusals = 0;
  for (const auto& [name, table] : file.models[0].tables) {
    for (const ModelTable::Column& victim : table.columns()) {
      for (const std::int64_t damage : {-1, 0, 7, 1'000'000}) {
        ModelFile damaged = file;
        ModelTable& copy = damaged.models[0].tables[name] = {};
        for (auto [column, cells] : table.columns()) {
          if (auto* integers = std::get_if<std::vector<std::int64_t>>(&cells);
              integers != nullptr && column == victim.name) {
            integers->front() = damage;
          }
          copy.add(column, cells);
        }
        try {
          EXPECT_EQ(forecast(restored(damaged), cases).size(), cases.size());
        } catch (const InputError&) {
          ++refusals;
        }
      }
    }
  }
  EXPECT_GT(refusals, 50);
}

}  // namespace
}  // namespace portune::analysis::two_stage
