// What is particular to the default strategy: priors, other classes, failures and stopping.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/support/dice.hpp"
#include "orchestrator/scheduler/search.hpp"
#include "tests/orchestrator/spaces.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Terrain = std::function<std::optional<double>(PointIndex)>;

/// 10,000 points.
const Space& grid() {
  static const Space space = space_of({4, "range(10)"});
  return space;
}

/// A slope towards `bottom`, where the time is 1, on ground too rough to descend quickly.
Terrain valley(const ValuePositions& bottom, double scale = 1) {
  return [=](PointIndex point) {
    const ValuePositions positions = grid().positions_at(point);
    double distance = 0;
    for (std::size_t i = 0; i < bottom.size(); ++i) {
      distance += std::abs(static_cast<double>(positions[i]) - static_cast<double>(bottom[i]));
    }
    return scale * (1 + 0.1 * distance + (distance > 0 ? 0.2 * Dice(point).unit() : 0));
  };
}

std::optional<double> noise(PointIndex point) { return 1 + Dice(point + 77).unit(); }

std::shared_ptr<const Trials> table_of(const Terrain& landscape) {
  auto trials = std::make_shared<Trials>(grid().size());
  for (PointIndex point = 0; point < grid().size(); ++point) {
    trials->settle({point, landscape(point)});
  }
  return trials;
}

/// Evaluates proposals one at a time, until there are `most` or the search ends.
std::vector<Trial> advance(Search& search, const Terrain& landscape, std::size_t most,
                           const Space& space = grid()) {
  std::vector<Trial> trials;
  while (trials.size() < most) {
    const std::optional<PointIndex> point = search.next(1);
    if (!point) {
      break;
    }
    trials.push_back({*point, landscape(*point)});
    search.record(space.at(*point), 0, trials.back().cost);
  }
  return trials;
}

double best_of(const Search& search) { return search.leaderboard().entries().front().cost; }

/// The best time after `budget` evaluations, averaged over seeds.
double typical_best(const Terrain& landscape, std::uint64_t budget,
                    const std::vector<std::shared_ptr<const Trials>>& priors = {}) {
  constexpr int seeds = 4;
  double sum = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    Search search(grid(), {.seed = seed, .budget = budget, .priors = priors});
    advance(search, landscape, budget);
    sum += best_of(search);
  }
  return sum / seeds;
}

const ValuePositions bottom = {7, 3, 6, 5};

TEST(AutoSearch, APriorFromASimilarDeviceLeadsToTheOptimumAtOnce) {
  const auto similar = table_of(valley({7, 3, 6, 6}, 50));
  EXPECT_LT(typical_best(valley(bottom), 12, {similar}), 1.05);
  EXPECT_GT(typical_best(valley(bottom), 12), 1.3);
}

TEST(AutoSearch, OfSeveralPriorsItFollowsTheOneThatFits) {
  EXPECT_EQ(typical_best(valley(bottom), 3,
                         {table_of(valley({0, 9, 0, 9})), table_of(valley({0, 9, 1, 9})),
                          table_of(valley(bottom, 3))}),
            1);
}

TEST(AutoSearch, AMisleadingOrUselessPriorIsOvercome) {
  const Terrain truth = valley(bottom);
  const Terrain upside_down = [&](PointIndex point) { return 1 / truth(point).value(); };
  EXPECT_LT(typical_best(truth, 70, {table_of(upside_down)}), 1.1);
  EXPECT_LT(typical_best(truth, 70, {table_of(noise)}), 1.1);
}

TEST(AutoSearch, APriorWithoutAPatternCountsOnceItAgreesWithTheResults) {
  Search search(grid(), {.budget = 40, .priors = {table_of(noise)}});
  const std::vector<Trial> trials = advance(search, noise, 40);
  // By chance, one in fifty would be so fast.
  EXPECT_GE(std::ranges::count_if(trials, [](const Trial& trial) { return trial.cost < 1.02; }),
            10);
}

TEST(AutoSearch, PriorsWithoutAPatternVouchForEachOther) {
  const auto on_device = [](std::uint64_t device) -> Terrain {
    return
        [=](PointIndex point) { return noise(point).value() + 0.1 * random_unit(device, point); };
  };
  Search search(grid(), {.budget = 10, .priors = {table_of(on_device(1)), table_of(on_device(2))}});
  for (const Trial& trial : advance(search, on_device(3), 10)) {
    EXPECT_LT(trial.cost, 1.2);
  }
}

TEST(AutoSearch, UselessPriorsDoNotCrowdOutAGoodOne) {
  std::vector priors = {table_of(valley(bottom))};
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    priors.push_back(table_of([=](PointIndex point) { return 1 + random_unit(seed, point); }));
  }
  EXPECT_EQ(typical_best(valley(bottom), 1, priors), 1);
}

TEST(AutoSearch, ALoneEarlierResultIsTriedFirst) {
  const auto prior = std::make_shared<Trials>(grid().size());
  prior->settle({1234, 9.0});
  Search search(grid(), {.priors = {prior}});
  EXPECT_EQ(search.next(1), 1234U);
}

TEST(AutoSearch, ASlowClassLearnsFromAFastOneWhileBothRun) {
  Search fast(grid(), {.seed = 1, .budget = 100});
  Search slow(grid(), {.seed = 1, .budget = 100});
  fast.learn_from(slow);
  slow.learn_from(fast);
  for (int turn = 0; turn < 10; ++turn) {
    advance(slow, valley(bottom, 20), 1);
    advance(fast, valley(bottom), 10);
  }
  EXPECT_EQ(best_of(slow), 20);
}

TEST(AutoSearch, KeepsOutOfARegionThatFails) {
  const Terrain truth = valley(bottom);
  const Terrain walled = [&](PointIndex point) {
    const ValuePositions positions = grid().positions_at(point);
    return positions[0] + positions[2] >= 12 ? truth(point) : std::nullopt;
  };
  Search search(grid(), {.budget = 60});
  advance(search, walled, 60);
  // 72% of the space fails, which would make 43.
  EXPECT_LT(search.failed(), 22U);
}

TEST(AutoSearch, WithoutABudgetStopsAtALocalOptimumAndStaysStopped) {
  Search search(grid(), {});
  const std::vector<Trial> trials = advance(search, valley(bottom), 1000);
  EXPECT_LT(trials.size(), 350U);
  EXPECT_EQ(best_of(search), 1);
  EXPECT_THAT(search.reason_to_stop(), HasSubstr("gained under 1%"));

  const auto resume = [&](Search& resumed) {
    for (const Trial& trial : trials) {
      resumed.record(grid().at(trial.point), 0, trial.cost);
    }
  };
  Search again(grid(), {.seed = 5});
  resume(again);
  EXPECT_EQ(again.next(1), std::nullopt);

  // A new value is not overlooked, though the search is out of patience.
  const Space wider = space_of({"range(11)", "range(10)", "range(10)", "range(10)"});
  Search widened(wider, {});
  resume(widened);
  EXPECT_EQ(widened.next(1), point_of(wider, {10, 3, 6, 5}));
}

TEST(AutoSearch, GivesUpWhereNothingIsValid) {
  Search search(grid(), {});
  EXPECT_EQ(advance(
                search, [](PointIndex) { return std::nullopt; }, 5000)
                .size(),
            600U);
  EXPECT_EQ(search.reason_to_stop(), "none of 600 configurations was valid");
}

TEST(AutoSearch, TriesAllOfASmallSpace) {
  const Space small = space_of({2, "range(11)"});
  Search search(small, {});
  EXPECT_EQ(advance(search, noise, 1000, small).size(), small.size());
  EXPECT_THAT(search.reason_to_stop(), IsEmpty());
}

}  // namespace
}  // namespace portune::orchestrator
