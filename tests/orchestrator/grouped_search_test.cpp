// Searches by groups on landscapes whose optimum is known.
#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <functional>

#include "core/counters/stage_times.hpp"
#include "core/support/dice.hpp"
#include "orchestrator/scheduler/search.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Names = std::vector<std::string>;

Parameter axis(std::string name, std::int64_t size) {
  Parameter parameter{std::move(name)};
  for (std::int64_t value = 0; value < size; ++value) {
    parameter.values.emplace_back(value);
  }
  return parameter;
}

/// The first launch has `a`, the second `b`, and both `s`.
SpaceDefinition two_launches(std::int64_t settings = 1, Names inherited = {}) {
  return {.parameters = {axis("a", 24), axis("b", 16), axis("s", settings)},
          .stages = {{"first", {"a", "s"}}, {"second", {"b", "s"}, std::move(inherited)}}};
}

Values point_at(std::int64_t a, std::int64_t b, std::int64_t s = 0) { return {a, b, s}; }

double dip(double x, double lowest) { return 1 + (x - lowest) * (x - lowest) / 16; }

/// The times of the two launches; none for a failure.
using StageTerrain = std::function<std::vector<double>(double a, double b, double s)>;

std::vector<double> two_bowls(double a, double b, double /*s*/) { return {dip(a, 17), dip(b, 11)}; }

/// Drives a search as a team does, with results that come in any order.
struct Expedition {
  Expedition(SpaceDefinition definition, StageTerrain landscape, SearchPlan how = {"exhaustive"})
      : space(std::move(definition)), terrain(std::move(landscape)), plan(std::move(how)) {
    plan.default_configuration = space.at(0);
  }

  [[nodiscard]] Measurement measure(const Values& values) const {
    const auto value = [&](std::size_t i) {
      return static_cast<double>(std::get<std::int64_t>(values[i]));
    };
    const std::vector<double> times = terrain(value(0), value(1), value(2));
    if (times.empty()) {
      return Measurement::failure(Status::wrong_result, "wrong");
    }
    return {.time_ms = times[0] + times[1],
            .wall_ms = times[0] + times[1],
            .counters = {{stage_time_name("first"), "ms", "", times[0]},
                         {stage_time_name("second"), "ms", "", times[1]}}};
  }

  /// One session, which resumes the earlier ones and is cut off at `most` results.
  void go(std::size_t width = 1, std::size_t most = 1'000'000, bool has_time_limit = false) {
    search.emplace(space, plan);
    for (const Values& stored : tried) {
      search->record(stored, 0, measure(stored));
    }
    std::vector<PointIndex> in_flight;
    for (Dice dice(width); tried.size() < most;) {
      if (has_time_limit) {
        search->keep_time(static_cast<double>(tried.size()) / static_cast<double>(most));
      }
      for (std::optional<PointIndex> point;
           in_flight.size() < width && (point = search->next(width));) {
        in_flight.push_back(*point);
      }
      if (in_flight.empty()) {
        return;
      }
      std::swap(in_flight[dice.below(in_flight.size())], in_flight.back());
      tried.push_back(space.at(in_flight.back()));
      in_flight.pop_back();
      search->record(tried.back(), 0, measure(tried.back()));
    }
  }

  [[nodiscard]] Values best() const {
    return search->leaderboard().entries().front().configuration;
  }

  /// By trying the whole product.
  [[nodiscard]] Values optimum() const {
    std::map<double, Values> by_time;
    for (PointIndex point = 0; point < space.size(); ++point) {
      if (const Measurement result = measure(space.at(point)); result.status == Status::ok) {
        by_time.emplace(result.time_ms, space.at(point));
      }
    }
    return by_time.begin()->second;
  }

  [[nodiscard]] std::size_t values_tried(std::size_t parameter) const {
    std::set<Value> values;
    for (const Values& configuration : tried) {
      values.insert(configuration[parameter]);
    }
    return values.size();
  }

  Space space;
  StageTerrain terrain;
  SearchPlan plan;
  std::optional<Search> search;
  std::vector<Values> tried;
};

constexpr std::size_t sum_of_spaces = 24 + 16 - 1;

std::vector<Names> groups_in(const SpaceDefinition& definition) {
  const Space space(definition);
  std::vector<Names> groups;
  for (const ParameterGroup& group : independent_groups(space)) {
    groups.push_back(group.names(space));
  }
  return groups;
}

TEST(Groups, FollowLaunchesAndConditions) {
  SpaceDefinition space = two_launches(3);
  EXPECT_THAT(groups_in(space), ElementsAre(Names{"a"}, Names{"b"}));
  space.conditions = {"a > s", "b != s"};
  EXPECT_THAT(groups_in(space), ElementsAre(Names{"a"}, Names{"b"}));
  space.conditions = {"a >= b"};
  EXPECT_THAT(groups_in(space), IsEmpty());
  space.parameters.push_back(axis("c", 2));
  space.stages.push_back({"third", {"c"}});
  EXPECT_THAT(groups_in(space), ElementsAre(Names{"a", "b"}, Names{"c"}));
}

TEST(Groups, AParameterJoinsTheOnlyGroupThatItMeets) {
  SpaceDefinition space = two_launches(3);
  space.stages = {{"first", {"a", "s"}}, {"middle", {"s"}}, {"last", {"b"}}};
  EXPECT_THAT(groups_in(space), ElementsAre(Names{"a", "s"}, Names{"b"}));
}

TEST(GroupedSearch, FindsTheProductsOptimumForTheSumsCost) {
  for (const std::size_t width : {1U, 7U, 1000U}) {
    Expedition trip(two_launches(), two_bowls);
    trip.go(width);
    EXPECT_EQ(trip.best(), trip.optimum());
    EXPECT_EQ(trip.tried.size(), sum_of_spaces);
    EXPECT_EQ(separate_size(trip.space, independent_groups(trip.space)), sum_of_spaces);
  }
}

TEST(GroupedSearch, WorksWithEveryStrategy) {
  for (const std::string& strategy : strategy_names()) {
    Expedition trip(two_launches(), two_bowls, {strategy});
    trip.go(4);
    EXPECT_EQ(trip.best(), point_at(17, 11)) << strategy;
    EXPECT_LE(trip.tried.size(), sum_of_spaces) << strategy;
  }
}

TEST(GroupedSearch, CanBeMadeJoint) {
  Expedition trip(two_launches(), two_bowls, {.strategy = "exhaustive", .joint = true});
  trip.go();
  EXPECT_EQ(trip.tried.size(), 24U * 16U);
}

/// A larger `a` leaves less work for the second launch, which matters only while that is untuned.
std::vector<double> reduction(double a, double b, double /*s*/) {
  return {dip(a, 8), (24 - a) / 24 * dip(b, 11) * dip(b, 11) / 4};
}

TEST(GroupedSearch, GivesTheFirstGroupASecondChanceOnceItsDependantIsTuned) {
  for (const char* strategy : {"exhaustive", "auto"}) {
    Expedition trip(two_launches(1, {"a"}), reduction, {strategy});
    trip.go(5);
    EXPECT_EQ(trip.best(), trip.optimum());
    EXPECT_LE(trip.tried.size(), sum_of_spaces + 5);
    EXPECT_EQ(separate_size(trip.space, independent_groups(trip.space)), sum_of_spaces + 5);
  }
  Expedition unaware(two_launches(), [](double a, double b, double s) {
    const std::vector<double> times = reduction(a, b, s);
    return std::vector{times[0] + times[1] - dip(b, 11) / 100, dip(b, 11) / 100};
  });
  unaware.go();
  EXPECT_NE(unaware.best(), unaware.optimum());
}

TEST(GroupedSearch, SearchesEachGroupForEachValueOfASharedParameter) {
  SpaceDefinition space = two_launches(3);
  // The default's `b` is no company where s > 0.
  space.conditions = {"b >= s"};
  // Each launch alone would choose another `s` than both together.
  Expedition trip(space, [](double a, double b, double s) {
    return std::vector{dip(a, 5 + 6 * s) + s * s, dip(b, 13 - 4 * s) + (2 - s) * (2 - s)};
  });
  trip.go(6);
  EXPECT_EQ(trip.best(), point_at(11, 9, 1));
  EXPECT_LE(trip.tried.size(), 3 * sum_of_spaces);
}

TEST(GroupedSearch, DoesNotBlameOneGroupForTheOthersFailure) {
  // The default is wrong in both launches, as are most values.
  const StageTerrain mined = [](double a, double b, double s) {
    return std::fmod(a, 3) == 2 && std::fmod(b, 2) == 1 ? two_bowls(a, b, s)
                                                        : std::vector<double>();
  };
  for (const std::size_t width : {1U, 5U, 1000U}) {
    Expedition trip(two_launches(), mined);
    trip.go(width);
    EXPECT_EQ(trip.best(), point_at(17, 11));
    EXPECT_LE(trip.tried.size(), 2 * sum_of_spaces);
  }
}

TEST(GroupedSearch, FindsAValidPairThatTheSweepsMiss) {
  Expedition trip(two_launches(), [](double a, double b, double s) {
    return a == 3 && b == 5 ? two_bowls(a, b, s) : std::vector<double>();
  });
  trip.go(3);
  EXPECT_EQ(trip.best(), point_at(3, 5));
}

TEST(GroupedSearch, RecoversASettingInWhichTheDefaultsCompanyFails) {
  Expedition trip(two_launches(2), [](double a, double b, double s) {
    return s == 1 && b == 0 ? std::vector<double>()
                            : std::vector{dip(a, 17 - 9 * s) + 1 - s, dip(b, 11)};
  });
  trip.go(1000);
  EXPECT_EQ(trip.best(), point_at(8, 11, 1));
}

TEST(GroupedSearch, ResumesAtAnyPointWithoutFurtherCost) {
  Expedition whole(two_launches(1, {"a"}), reduction);
  whole.go();
  for (std::size_t cut = 1; cut <= whole.tried.size(); ++cut) {
    Expedition trip(two_launches(1, {"a"}), reduction);
    trip.go(4, cut);
    trip.go(4);
    EXPECT_THAT(trip.tried, ::testing::UnorderedElementsAreArray(whole.tried)) << cut;
  }
}

TEST(GroupedSearch, SharesABudgetOrATimeLimitAmongTheGroups) {
  Expedition budgeted(two_launches(), two_bowls, {.strategy = "random", .budget = 15});
  budgeted.go(4);
  Expedition timed(two_launches(), two_bowls);
  timed.go(1, 15, true);
  for (const Expedition* trip : {&budgeted, &timed}) {
    EXPECT_EQ(trip->tried.size(), 15U);
    EXPECT_GE(trip->values_tried(0), 7U);
    EXPECT_GE(trip->values_tried(1), 7U);
  }
}

TEST(GroupedSearch, TakesEachGroupsTipsFromAPrior) {
  Expedition earlier(two_launches(), two_bowls);
  earlier.go();
  auto prior = std::make_shared<Trials>(earlier.space.size());
  for (const Values& values : earlier.tried) {
    prior->settle({earlier.space.find(values).value(), earlier.measure(values).time_ms});
  }
  Expedition trip(two_launches(), two_bowls, {.budget = 3, .priors = {prior}});
  trip.go();
  EXPECT_THAT(trip.tried, ElementsAre(point_at(0, 0), point_at(17, 0), point_at(17, 11)));
}

TEST(GroupedSearch, GoesByTheWholeCostUnderAGoal) {
  // The limit rules out the second launch's fastest values.
  Expedition trip(
      two_launches(), two_bowls,
      {.strategy = "exhaustive", .goal = analysis::Goal("wall_ms", Names{"time_second_ms>=2.5"})});
  trip.go(4);
  EXPECT_EQ(trip.best(), point_at(17, 6));
  EXPECT_LE(trip.tried.size(), sum_of_spaces + 5);
}

TEST(GroupedSearch, SeesThroughAnotherLaunchsNoiseAndRacesWhatItFinds) {
  // The first launch happens to be slow just when the second is at its best.
  Expedition trip(two_launches(), [](double a, double b, double /*s*/) {
    return std::vector{100 * dip(a, 17) + (b == 11 ? 20 : 0), dip(b, 11) / 10};
  });
  trip.go();
  EXPECT_NE(trip.best(), point_at(17, 11));
  EXPECT_THAT(trip.search->next_race(), Contains(point_at(17, 11)));
  EXPECT_THAT(trip.search->next_race(), Contains(point_at(0, 0)));
}

}  // namespace
}  // namespace portune::orchestrator
