// What strategies stand on: Trials, Lattice and Encoding.
#include "orchestrator/strategies/lattice.hpp"
#include "core/space/activity.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>

#include "orchestrator/strategies/encoding.hpp"
#include "tests/orchestrator/spaces.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::Ge;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Le;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

TEST(Trials, APointIsTakenFromItsLaunch) {
  Trials trials(10);
  trials.launch(3);
  trials.launch(7);
  EXPECT_TRUE(trials.is_taken(3));
  EXPECT_FALSE(trials.is_taken(4));
  EXPECT_EQ(trials.result_of(3), nullptr);

  trials.settle({3, 1.5});
  EXPECT_TRUE(trials.is_taken(3));
  EXPECT_THAT(trials.in_flight(), ElementsAre(7));
  EXPECT_EQ(trials.taken(), 2);
  EXPECT_EQ(trials.untaken(), 8);
}

TEST(Trials, KeepTheFirstResultOfEachPointInOrderOfArrival) {
  Trials trials(10);
  EXPECT_TRUE(trials.settle({8, 2.0}));
  EXPECT_TRUE(trials.settle({1, {}}));
  EXPECT_FALSE(trials.settle({8, 1.0}));
  EXPECT_FALSE(trials.settle({1, 1.0}));

  EXPECT_THAT(trials.results(), ElementsAre(Field(&Trial::point, 8), Field(&Trial::point, 1)));
  EXPECT_EQ(trials.result_of(8)->cost, 2);
  EXPECT_FALSE(trials.result_of(1)->cost);
  EXPECT_EQ(trials.best()->cost, 2);
}

TEST(Trials, TheBestIsTheEarliestOfTheFastestAndNeverAFailure) {
  Trials trials(10);
  trials.settle({0, {}});
  EXPECT_EQ(trials.best(), nullptr);
  for (const Trial& trial : {Trial{1, 3.0}, {2, 1.0}, {3, {}}, {4, 1.0}, {5, 2.0}}) {
    trials.settle(trial);
  }
  EXPECT_EQ(trials.best()->point, 2);
}

TEST(Lattice, SwitchesAParameterOffAndOnInOneStep) {
  SpaceDefinition definition{
      .parameters = {{"on", {false, true}}, {"tile", {std::int64_t{0}, std::int64_t{8}}}},
      .conditions = {"tile is active when on", "tile > 0"}};
  resolve_activities(definition);
  const Space space(definition);
  const Lattice lattice(space);
  Dice dice(1);

  ASSERT_EQ(space.size(), 2);
  EXPECT_THAT(lattice.neighbours(0, dice), ElementsAre(1));
  EXPECT_THAT(lattice.neighbours(1, dice), ElementsAre(0));
}

TEST(Lattice, HasASortedAxisForEachChoice) {
  const Space space = space_of({"[16, 4, 8]", "[5]", "['tile', 'row']"});
  const Lattice lattice(space);
  ASSERT_THAT(lattice.axes(), SizeIs(2));
  EXPECT_EQ(lattice.axes()[0].values, (Values{4, 8, 16}));
  EXPECT_TRUE(lattice.axes()[0].ordered);
  EXPECT_EQ(lattice.axes()[1].parameter, 2);
  EXPECT_FALSE(lattice.axes()[1].ordered);
  EXPECT_THAT(lattice.place_of(point_of(space, {16, 5, "row"})), ElementsAre(2, 0));
}

TEST(Lattice, MapsPointsToPlacesAndBack) {
  const Space space = space_of({"[3, 1, 2]", "[9]", "[2, 3, 1]"}, {"a != c"});
  const Lattice lattice(space);
  for (PointIndex point = 0; point < space.size(); ++point) {
    EXPECT_EQ(lattice.point_at(lattice.place_of(point)), point);
  }
  EXPECT_FALSE(lattice.point_at({1, 1}));
}

TEST(Lattice, NeighboursDifferOnOneAxisAndAreValid) {
  const Space space = space_of({"range(4)", "range(3)"}, {"a != b"});
  const Lattice lattice(space);
  Dice dice(0);
  EXPECT_THAT(lattice.neighbours(point_of(space, {0, 1}), dice),
              UnorderedElementsAre(point_of(space, {2, 1}), point_of(space, {3, 1}),
                                   point_of(space, {0, 2})));
  EXPECT_EQ(lattice.neighbourhood_size(), 5);
}

TEST(Lattice, OfALongAxisLooksAtTheNearestValuesAndAFewMore) {
  const Space space = space_of({"range(10000)"});
  const Lattice lattice(space);
  Dice dice(0);
  for (const auto& [here, near] : {std::pair(0, 4), {5000, 4996}, {5000, 5004}, {9999, 9995}}) {
    const std::vector<PointIndex> found = lattice.neighbours(point_of(space, {here}), dice);
    EXPECT_THAT(std::set(found.begin(), found.end()),
                AllOf(SizeIs(lattice.neighbourhood_size()), Contains(point_of(space, {near})),
                      Not(Contains(point_of(space, {here})))));
  }
  EXPECT_LT(lattice.neighbourhood_size(), 100);
}

/// How often each place is reached by one nudge from `start`.
std::map<Lattice::Place, int> nudges_from(const Space& space, const Lattice::Place& start) {
  const Lattice lattice(space);
  Dice dice(0);
  std::map<Lattice::Place, int> counts;
  for (int i = 0; i < 5000; ++i) {
    Lattice::Place place = start;
    lattice.nudge(place, dice);
    ++counts[place];
  }
  return counts;
}

TEST(Lattice, ANudgeReachesEveryOtherValueOfOneAxis) {
  const auto place = [](std::uint32_t a, std::uint32_t b) {
    return ::testing::Key(Lattice::Place{a, b});
  };
  EXPECT_THAT(nudges_from(space_of({"range(4)", "['x', 'y', 'z']"}), {0, 1}),
              ElementsAre(place(0, 0), place(0, 2), place(1, 1), place(2, 1), place(3, 1)));
}

TEST(Lattice, ANudgeFavoursNearValuesAndPowersOfTwo) {
  const auto counts = nudges_from(space_of({"range(40)"}), {12});
  EXPECT_GT(counts.at({13}), 2 * counts.at({20}));
  EXPECT_GT(counts.at({16}), 2 * counts.at({15}));
}

TEST(Lattice, RepairsAHoleOrATakenPointNearby) {
  const Space space = space_of({"range(20)", "range(20)", "range(20)"}, {"a != b"});
  const Lattice lattice(space);
  Trials trials(space.size());
  Dice dice(0);
  const PointIndex point = point_of(space, {3, 4, 5});
  EXPECT_EQ(lattice.untaken_near({3, 4, 5}, trials, dice), point);

  trials.launch(point);
  EXPECT_THAT(lattice.neighbours(point, dice),
              Contains(lattice.untaken_near({3, 4, 5}, trials, dice).value()));
  EXPECT_THAT(lattice.place_of(lattice.untaken_near({7, 7, 9}, trials, dice).value()),
              IsSupersetOf({7U, 9U}));
}

TEST(Lattice, RepairMovesTiedParametersTogether) {
  const Space space = space_of({"[1, 2]", "[1, 2]"}, {"a == b"});
  const Lattice lattice(space);
  Trials trials(space.size());
  Dice dice(0);
  trials.launch(point_of(space, {1, 1}));
  EXPECT_THAT(lattice.neighbours(point_of(space, {1, 1}), dice), IsEmpty());
  EXPECT_EQ(lattice.untaken_near({0, 0}, trials, dice), point_of(space, {2, 2}));

  trials.launch(point_of(space, {2, 2}));
  EXPECT_FALSE(lattice.untaken_near({0, 0}, trials, dice));
}

TEST(Lattice, OfOnePointHasNowhereToGo) {
  const Space space = space_of({"[1]"});
  const Lattice lattice(space);
  Trials trials(1);
  Dice dice(0);
  EXPECT_THAT(lattice.neighbours(0, dice), IsEmpty());
  EXPECT_EQ(lattice.untaken_near({}, trials, dice), 0);
  trials.launch(0);
  EXPECT_FALSE(lattice.untaken_near({}, trials, dice));
}

TEST(Encoding, GivesEachPointARowOfItsOwnBetweenZeroAndOne) {
  const Space space = space_of(
      {"[48, 0, -3, 16]", "[7]", "['x', 'y', 'z']", "[True, False]", "[0.5, 1e30]"}, {"a or d"});
  const Lattice lattice(space);
  const Encoding encoding(lattice);
  std::vector<PointIndex> points(space.size());
  std::iota(points.begin(), points.end(), 0);

  const analysis::FeatureRows rows = encoding.rows(points);
  ASSERT_EQ(rows.size(), points.size());
  EXPECT_EQ(rows.width(), encoding.width());
  EXPECT_THAT(rows.values(), Each(AllOf(Ge(0), Le(1))));
  std::set<std::vector<double>> distinct;
  for (const PointIndex point : points) {
    const std::vector<double> row(rows[point].begin(), rows[point].end());
    EXPECT_THAT(encoding.rows(std::vector{point}).values(), ::testing::ElementsAreArray(row));
    distinct.insert(row);
  }
  EXPECT_THAT(distinct, SizeIs(points.size()));
}

TEST(Encoding, SpendsNoFeatureOnAParameterWithoutAChoice) {
  const Space space = space_of({"[1]", "['only']"});
  const Lattice lattice(space);
  const analysis::FeatureRows rows = Encoding(lattice).rows(std::vector<PointIndex>{0});
  EXPECT_EQ(rows.width(), 0);
  EXPECT_EQ(rows.size(), 1);
}

}  // namespace
}  // namespace portune::orchestrator
