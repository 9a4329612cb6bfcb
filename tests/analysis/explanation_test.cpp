#include "analysis/explanation.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "core/support/dice.hpp"
#include "tests/support/sample_run.hpp"

namespace portune::analysis {
namespace {

using ::testing::ElementsAre;

/// Times the configurations of X and Y, and gives each a counter, "skew", of its time less 10.
portune::Run grid(const Values& xs, const Values& ys,
                  const std::function<double(const Value&, const Value&)>& time_of) {
  std::vector<Record> records = testing::opening_records();
  for (const Value& x : xs) {
    for (const Value& y : ys) {
      ResultRecord result = testing::timed(0, time_of(x, y));
      result.configuration = {x, y};
      result.measurement.counters = {{.name = "skew", .value = result.measurement.time_ms - 10}};
      records.emplace_back(result);
    }
  }
  return testing::run_of(records);
}

Values integers(std::int64_t count) {
  Values values;
  for (std::int64_t value = count; value > 0; --value) {
    values.emplace_back(value);
  }
  return values;
}

std::int64_t integer(const Value& value) { return std::get<std::int64_t>(value); }

std::vector<std::string> paths(const Explanation& explanation) {
  std::vector<std::string> texts;
  texts.reserve(explanation.subspaces.size());
  for (const Subspace& subspace : explanation.subspaces) {
    texts.push_back(to_text(subspace.path));
  }
  return texts;
}

double two_steps(const Value& x, const Value& y) {
  if (integer(x) <= 4) {
    return 16;
  }
  return integer(y) <= 1 ? 1 : 4;
}

TEST(Explanation, FindsWhereBehaviourChangesAndHowMuchThatExplains) {
  const Explanation explanation = explain(grid(integers(8), integers(2), two_steps), 0, 0);

  EXPECT_THAT(paths(explanation),
              ElementsAre("", "X <= 4", "X > 4", "X > 4 and Y == 1", "X > 4 and Y == 2"));
  EXPECT_THAT(explanation.splits, ElementsAre(0, 2));
  EXPECT_EQ(explanation.best, 3U);
  const Subspace& fast = explanation.subspaces[2];
  EXPECT_EQ(fast.count, 8U);
  EXPECT_DOUBLE_EQ(fast.typical, 2);
  EXPECT_EQ(fast.least, 1);
  EXPECT_EQ(fast.greatest, 4);
  // In log2, the times are 4 for half of the points, and 0 and 2 for a quarter each.
  ASSERT_EQ(explanation.influences.size(), 2U);
  EXPECT_EQ(explanation.influences[0].parameter, "X");
  EXPECT_NEAR(explanation.influences[0].share, 9.0 / 11, 1e-12);
  EXPECT_NEAR(explanation.influences[1].share, 2.0 / 11, 1e-12);
}

TEST(Explanation, DepthLimitsTheTreeButNotWhatMatters) {
  const portune::Run run = grid(integers(8), integers(20), two_steps);

  const Explanation explanation = explain(run, 0, 0, {.depth = 1});

  EXPECT_THAT(paths(explanation), ElementsAre("", "X <= 4", "X > 4"));
  EXPECT_GT(explanation.influences.at(1).share, 0.05);
  EXPECT_LT(explanation.error->explained, 0.95);
  EXPECT_DOUBLE_EQ(explanation.full_depth_error->explained, 1);
}

TEST(Explanation, SinglesOutATextWhateverItsPlace) {
  const auto time_of = [](const Value& x, const Value& y) {
    return (x == Value("b") ? 1 : 8) * (std::get<bool>(y) ? 1 : 2);
  };

  const Explanation explanation = explain(grid({"a", "b", "c"}, {false, true}, time_of), 0, 0);

  EXPECT_THAT(paths(explanation), ::testing::Contains("X != 'b' and Y == False"));
  EXPECT_EQ(paths(explanation)[explanation.best], "X == 'b' and Y == True");
}

TEST(Explanation, TakesAColumnThatIsNotPositiveAsItIs) {
  const portune::Run run = grid(integers(8), integers(2), two_steps);

  const Explanation explanation = explain(run, 0, 0, {.column = "skew"});

  EXPECT_FALSE(explanation.logarithmic);
  EXPECT_DOUBLE_EQ(explanation.subspaces.at(2).typical, -7.5);
}

TEST(Explanation, AdmitsThatItCannotPredictNoise) {
  Dice dice(1);
  const auto noise = [&](const Value&, const Value&) { return 1 + dice.unit(); };

  const Explanation explanation = explain(grid(integers(15), integers(15), noise), 0, 0);

  EXPECT_LT(explanation.error->explained, 0.05);
  EXPECT_LT(explanation.full_depth_error->explained, 0.05);
}

TEST(Explanation, UsesOnlyTheLatestResultsAndLeavesOutFailures) {
  portune::Run run = testing::run_of(testing::opening_records());
  run.add(testing::failed(2, Status::timeout));
  EXPECT_TRUE(explain(run, 0, 0).subspaces.empty());

  run.add(testing::timed(1, 9));
  run.add(testing::timed(1, 3));
  const Explanation explanation = explain(run, 0, 0);

  ASSERT_EQ(explanation.subspaces.size(), 1U);
  EXPECT_EQ(explanation.subspaces[0].typical, 3);
  EXPECT_EQ(explanation.left_out, 1U);
  EXPECT_FALSE(explanation.error);
}

}  // namespace
}  // namespace portune::analysis
