// What every strategy promises, as seen through a Search whose results come in any order.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/support/dice.hpp"
#include "orchestrator/scheduler/search.hpp"
#include "tests/orchestrator/spaces.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Lt;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

using Points = std::vector<PointIndex>;
/// A point's time; nothing if it fails.
using Landscape = std::function<std::optional<double>(const Space&, PointIndex)>;

/// Smooth, with a least time of 1 a third of the way along each parameter's values.
std::optional<double> bowl(const Space& space, PointIndex point) {
  const ValuePositions positions = space.positions_at(point);
  double time_ms = 1;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const auto length = static_cast<double>(space.parameters()[i].values.size());
    const double offset = static_cast<double>(positions[i]) / length - 1.0 / 3;
    time_ms += 10 * offset * offset;
  }
  return time_ms;
}

std::optional<double> plateau(const Space& /*space*/, PointIndex /*point*/) { return 2; }

std::optional<double> all_failing(const Space& /*space*/, PointIndex /*point*/) { return {}; }

std::optional<double> mostly_failing(const Space& space, PointIndex point) {
  return Dice(point).chance(0.1) ? bowl(space, point) : std::nullopt;
}

/// From nanoseconds to hours, in no order.
std::optional<double> jagged(const Space& /*space*/, PointIndex point) {
  return std::pow(10, 13 * Dice(point).unit() - 6);
}

Space small_space() { return space_of({"range(8)", "range(6)"}, {"(a + b) % 5 != 0"}); }
Space medium_space() { return space_of({4, "range(12)"}, {"a + b < 20"}); }
/// 5 * 10^11 points.
Space huge_space() { return space_of({6, "range(100)"}, {"a <= b"}); }

/// Runs a search on devices of which a random one finishes next.
class Drive {
 public:
  Drive(Space space, const SearchPlan& plan, Landscape landscape = bowl)
      : m_space(std::move(space)), m_search(m_space, plan), m_landscape(std::move(landscape)) {}

  /// Gives the search a result, as a device or an earlier session does.
  void record(PointIndex point) {
    m_taken.insert(point);
    m_search.record(m_space.at(point), 0, m_landscape(m_space, point));
  }

  /// Returns the proposals, once there are `most` or the search has ended. A proposal of a point
  /// that is taken fails the test.
  Points run(std::size_t devices, std::size_t most = 1000) {
    Points proposals;
    Points in_flight;
    Dice dice(devices);
    while (proposals.size() < most) {
      const bool is_full = in_flight.size() == devices;
      if (const std::optional<PointIndex> point = is_full ? std::nullopt : m_search.next(devices)) {
        EXPECT_TRUE(m_taken.insert(*point).second) << "point " << *point << " came again";
        proposals.push_back(*point);
        in_flight.push_back(*point);
      } else if (in_flight.empty()) {
        break;
      } else {
        m_waits += !is_full && m_taken.size() < m_search.target() ? 1 : 0;
        dice.shuffle(in_flight);
        record(in_flight.back());
        in_flight.pop_back();
      }
    }
    return proposals;
  }

  /// How often a device was left idle short of the budget.
  [[nodiscard]] int waits() const { return m_waits; }
  [[nodiscard]] const Search& search() const { return m_search; }

 private:
  Space m_space;
  Search m_search;
  Landscape m_landscape;
  std::set<PointIndex> m_taken;
  int m_waits = 0;
};

/// On the bowl, fastest first.
std::vector<double> times_of(const Space& space, const Points& points) {
  std::vector<double> times;
  for (const PointIndex point : points) {
    times.push_back(bowl(space, point).value());
  }
  std::ranges::sort(times);
  return times;
}

Points sample_of(const Space& space, std::uint64_t count) {
  return Drive(space, {.strategy = "random", .seed = 99}).run(1, count);
}

class StrategyTest : public ::testing::TestWithParam<std::string> {
 protected:
  static SearchPlan plan(std::optional<std::uint64_t> budget, std::uint64_t seed = 0) {
    return {.strategy = GetParam(), .seed = seed, .budget = budget};
  }

  /// With a budget, since some strategies stop by themselves without one.
  static void expect_cover(const Space& space, const Landscape& landscape = bowl) {
    for (const std::size_t devices : {1U, 5U, 100U}) {
      EXPECT_THAT(Drive(space, plan(space.size()), landscape).run(devices), SizeIs(space.size()))
          << "on " << devices << " devices";
    }
  }
};

std::string name_of_case(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

using AnyStrategy = StrategyTest;
INSTANTIATE_TEST_SUITE_P(, AnyStrategy, ::testing::ValuesIn(strategy_names()), name_of_case);

TEST_P(AnyStrategy, CoversASpaceWithHoles) { expect_cover(small_space()); }

TEST_P(AnyStrategy, CoversTinySpaces) {
  expect_cover(space_of({}));
  expect_cover(space_of({"[7]", "['only']"}));
  expect_cover(space_of({"range(9)", "range(9)"}, {"a * b == 64"}));
  expect_cover(space_of({"[True, False]"}));
  expect_cover(space_of({"range(3)"}, {"a > 5"}));
}

TEST_P(AnyStrategy, CoversOneParameter) { expect_cover(space_of({"range(-20, 20)"})); }

TEST_P(AnyStrategy, CoversASpaceWhereNoPointHasANeighbour) {
  expect_cover(space_of({3, "range(30)"}, {"a == b", "b + c == 29"}));
}

TEST_P(AnyStrategy, CoversTextsFlagsAndReals) {
  expect_cover(space_of({"['row', 'column', 'tile', '']", "[True, False]", "[1e9, -0.5, 0.0]"}));
}

TEST_P(AnyStrategy, CoversASpaceWhateverTheResults) {
  for (const auto landscape : {plateau, jagged, mostly_failing, all_failing}) {
    expect_cover(small_space(), landscape);
  }
}

TEST_P(AnyStrategy, SpendsItsBudgetAndNoMore) {
  for (const std::uint64_t budget : {1U, 2U, 23U}) {
    EXPECT_THAT(Drive(medium_space(), plan(budget)).run(4), SizeIs(budget));
  }
  EXPECT_THAT(Drive(small_space(), plan(500)).run(4), SizeIs(small_space().size()));
}

TEST_P(AnyStrategy, WithoutABudgetCoversTheSpaceOrSaysWhyNot) {
  for (const auto landscape : {bowl, plateau, all_failing}) {
    Drive drive(small_space(), plan({}), landscape);
    const Points proposals = drive.run(3);
    EXPECT_THAT(proposals, Not(IsEmpty()));
    EXPECT_EQ(drive.search().reason_to_stop().empty(), proposals.size() == small_space().size());
  }
}

TEST_P(AnyStrategy, LeavesNoDeviceIdle) {
  for (const std::size_t devices : {8U, 60U}) {
    Drive drive(medium_space(), plan(60));
    EXPECT_THAT(drive.run(devices), SizeIs(60));
    EXPECT_EQ(drive.waits(), 0) << "on " << devices << " devices";
  }
}

TEST_P(AnyStrategy, SearchesAHugeSpace) {
  EXPECT_THAT(Drive(huge_space(), plan(40)).run(4), SizeIs(40));
  EXPECT_THAT(Drive(huge_space(), plan(40), mostly_failing).run(4), SizeIs(40));
  EXPECT_THAT(Drive(huge_space(), plan({})).run(4, 25), SizeIs(25));
}

TEST_P(AnyStrategy, RepeatsItselfOnlyFromTheSameSeed) {
  const auto proposals = [](std::uint64_t seed) {
    return Drive(medium_space(), plan(30, seed)).run(4);
  };
  EXPECT_EQ(proposals(1), proposals(1));
  EXPECT_EQ(proposals(1) == proposals(2), GetParam() == "exhaustive");
}

TEST_P(AnyStrategy, LetsTheDefaultGoFirst) {
  const Space space = small_space();
  SearchPlan with_default = plan(space.size());
  with_default.default_configuration = {3, 4};
  const Points proposals = Drive(space, with_default).run(3);
  ASSERT_THAT(proposals, SizeIs(space.size()));
  EXPECT_EQ(proposals.front(), point_of(space, {3, 4}));
}

TEST_P(AnyStrategy, FinishesWhatASessionWithTheSameSeedBegan) {
  const Space space = small_space();
  Drive resumed(space, plan(space.size()));
  for (const PointIndex point : Drive(space, plan(space.size())).run(3, 20)) {
    resumed.record(point);
  }
  EXPECT_THAT(resumed.run(3), SizeIs(space.size() - 20));
}

TEST_P(AnyStrategy, ResumesFromThousandsOfResults) {
  Drive resumed(huge_space(), plan(3005));
  for (const PointIndex point : sample_of(huge_space(), 3000)) {
    resumed.record(point);
  }
  EXPECT_THAT(resumed.run(2), SizeIs(5));
}

std::vector<std::string> adaptive_names() {
  const Space space = small_space();
  const Trials trials(space.size());
  const std::vector<const Trials*> elsewhere;
  std::vector<std::string> names = strategy_names();
  std::erase_if(names, [&](const std::string& name) {
    return !make_strategy(name, {space, trials, elsewhere})->adapts();
  });
  return names;
}

using AdaptiveStrategy = StrategyTest;
INSTANTIATE_TEST_SUITE_P(, AdaptiveStrategy, ::testing::ValuesIn(adaptive_names()), name_of_case);

TEST_P(AdaptiveStrategy, BeatsRandomSearchOnASmoothSpace) {
  const Space space = medium_space();
  const auto total_regret = [&](const std::string& name) {
    double regret = 0;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      Drive drive(space, {.strategy = name, .seed = seed, .budget = 80});
      regret += times_of(space, drive.run(4)).front() - 1;
    }
    return regret;
  };
  EXPECT_LT(total_regret(GetParam()), 0.7 * total_regret("random"));
}

TEST_P(AdaptiveStrategy, UsesResultsThatItNeverProposed) {
  const Space space = medium_space();
  const Points earlier = sample_of(space, 150);
  Drive resumed(space, plan(170));
  for (const PointIndex point : earlier) {
    resumed.record(point);
  }
  // With a device for each, no proposal can learn from another.
  const Points later = resumed.run(20);
  ASSERT_THAT(later, SizeIs(20));
  EXPECT_LT(times_of(space, later)[later.size() / 2], times_of(space, earlier)[earlier.size() / 4]);
}

using LocalStrategy = StrategyTest;
INSTANTIATE_TEST_SUITE_P(, LocalStrategy, ::testing::Values("annealing", "genetic", "firefly"),
                         name_of_case);

TEST_P(LocalStrategy, ResumesBesideTheBestSoFar) {
  const Space space = huge_space();
  const Points earlier = sample_of(space, 500);
  Drive resumed(space, plan({}));
  for (const PointIndex point : earlier) {
    resumed.record(point);
  }
  const ValuePositions best = space.positions_at(
      std::ranges::min(earlier, {}, [&](PointIndex point) { return bowl(space, point); }));

  std::vector<int> differences;
  for (const PointIndex point : resumed.run(30, 30)) {
    const ValuePositions positions = space.positions_at(point);
    differences.push_back(std::inner_product(best.begin(), best.end(), positions.begin(), 0,
                                             std::plus(), std::not_equal_to()));
  }
  EXPECT_THAT(differences, Contains(1));
}

TEST_P(LocalStrategy, HomesInOnTheOptimumOfAHugeSpace) {
  const Space space = huge_space();
  // The best of as many random points takes about 1.4.
  EXPECT_LT(times_of(space, Drive(space, plan(1000)).run(16)).front(), 1.03);
}

TEST(Annealing, CrossesARidgeThatStopsADescent) {
  // Each step up from all zeros costs 1%, until the eighth, which gains.
  const Space space = space_of({16, "[0, 1]"});
  const auto ones_in = [&](PointIndex point) {
    return std::ranges::count(space.positions_at(point), 1U);
  };
  Drive drive(space, {.strategy = "annealing", .budget = 300}, [&](const Space&, PointIndex point) {
    return ones_in(point) < 8 ? 1 + 0.01 * static_cast<double>(ones_in(point)) : 0.5;
  });
  for (PointIndex point = 0; point < 16; ++point) {
    drive.record(point);
  }
  EXPECT_GE(ones_in(std::ranges::max(drive.run(1), {}, ones_in)), 8);
}

TEST(Genetic, CombinesTheGenesOfTwoParents) {
  // Mutation all but never hits on the one good value.
  const Space space = space_of({4, "range(1000)"});
  const auto good_genes = [&](PointIndex point) {
    return std::ranges::count(space.positions_at(point), 777U);
  };
  Drive drive(space, {.strategy = "genetic"}, [&](const Space&, PointIndex point) {
    return 5 - static_cast<double>(good_genes(point));
  });
  for (const PointIndex point : sample_of(space, 20)) {
    drive.record(point);
  }
  drive.record(point_of(space, {777, 777, 1, 2}));
  drive.record(point_of(space, {3, 4, 777, 777}));
  EXPECT_GE(good_genes(std::ranges::max(drive.run(100, 100), {}, good_genes)), 3);
}

TEST(Firefly, ScattersWhenNothingBrighterTurnsUp) {
  // The swarm gathers on a peak from which every step leads down.
  const Space space = space_of({12, "range(4)"});
  const auto steps_from_peak = [&](PointIndex point) {
    return 12 - std::ranges::count(space.positions_at(point), 0U);
  };
  Drive drive(space, {.strategy = "firefly"}, [&](const Space&, PointIndex point) {
    return 1 + static_cast<double>(steps_from_peak(point));
  });
  for (PointIndex point = 0; point < 16; ++point) {
    drive.record(point);
  }
  const auto farthest = [&](const Points& points) {
    return steps_from_peak(std::ranges::max(points, {}, steps_from_peak));
  };
  EXPECT_LE(farthest(drive.run(1, 50)), 5);
  EXPECT_GE(farthest(drive.run(1, 50)), 9);
}

TEST(RandomSearch, IsUniformOnAHugeSpace) {
  const Space space = space_of({6, "range(100)"});
  std::vector<int> tenths(10);
  for (const PointIndex point : sample_of(space, 10'000)) {
    ++tenths[point / (space.size() / 10)];
  }
  // Four standard deviations.
  EXPECT_THAT(tenths, Each(AllOf(Gt(880), Lt(1120))));
}

TEST(Strategies, AnUnknownNameIsRefused) {
  EXPECT_THAT([] { Drive(small_space(), {.strategy = "randon"}).run(1); },
              ThrowsMessage<InputError>(HasSubstr("'random'")));
}

}  // namespace
}  // namespace portune::orchestrator
