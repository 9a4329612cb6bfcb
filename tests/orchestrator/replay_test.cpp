#include "orchestrator/replay/replay.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <set>

#include "tests/orchestrator/tables.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

const SearchPlan one_by_one{.strategy = "exhaustive"};

/// The values of a table's only parameter.
Values values_in(const Run& run) { return RecordedTable(run, 0, 0).space().parameters()[0].values; }

Replayed replay_of(const Run& run, const SearchPlan& plan, const ReplaySettings& settings = {}) {
  return replay(RecordedTable(run, 0, 0), plan, settings);
}

/// Row x has the value x, and fails unless `is_valid(x)`.
Run long_table(auto is_valid) {
  std::vector<TableRow> rows;
  rows.reserve(200);
  for (std::int64_t x = 0; x < 200; ++x) {
    rows.push_back(
        {{x}, is_valid(x) ? std::optional(1000 - static_cast<double>(x)) : std::nullopt});
  }
  return run_with({"x"}, rows);
}

TEST(RecordedTable, HasAPointForEachRow) {
  const auto run =
      run_with({"x", "order"}, {{{8, "row"}, 3.0}, {{2, "tile"}, {}}, {{2, "row"}, 2.0}});
  const RecordedTable table(run, 0, 0);
  ASSERT_THAT(table.rows(), UnorderedElementsAre(0, 1, 2));
  for (PointIndex point = 0; point < table.space().size(); ++point) {
    EXPECT_EQ(table.space().at(point), run.configuration(table.rows()[point]));
  }
  EXPECT_EQ(table.optimum(), 2);
}

TEST(RecordedTable, OfDuplicatesTheLatestCounts) {
  const auto run = run_with({"x"}, {{{1}, 2.0}, {{1.0}, 1.0}, {{3}, 9.0}, {{1}, 5.0}});
  const RecordedTable table(run, 0, 0);
  EXPECT_THAT(table.rows(), ElementsAre(3, 2));
  EXPECT_EQ(table.optimum(), 5);
}

TEST(RecordedTable, GivesAParameterOneType) {
  EXPECT_EQ(values_in(run_with({"x"}, {{{2}, 1.0}, {{1.5}, 1.0}})), (Values{1.5, 2.0}));
  EXPECT_EQ(values_in(run_with({"x"}, {{{"auto"}, 1.0}, {{2}, 1.0}, {{true}, 1.0}})),
            (Values{"2", "True", "auto"}));
}

TEST(RecordedTable, TakesANanForAText) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(values_in(run_with({"x"}, {{{0.5}, 1.0}, {{nan}, 1.0}, {{1.5}, 1.0}})),
            (Values{"0.5", "1.5", "nan"}));
  EXPECT_EQ(values_in(run_with({"x"}, {{{nan}, 1.0}})), Values{"nan"});
}

TEST(RecordedTable, ARunHasOneForEachClassWithResults) {
  auto run = run_with({"x"}, {{{1}, 5.0}});
  add_class(run, {});
  add_class(run, {{{1}, {}}, {{2}, {}}});

  const std::vector<RecordedTable> tables = tables_in(run);
  ASSERT_THAT(tables, SizeIs(2));
  EXPECT_THAT(tables[0].rows(), ElementsAre(0));
  EXPECT_EQ(tables[1].device_class(), 2);
  EXPECT_THAT(tables[1].rows(), ElementsAre(1, 2));
  EXPECT_FALSE(tables[1].optimum());
}

TEST(Replay, ScoresTheBestWithinABudgetThatFailuresCountAgainst) {
  const auto run = run_with({"x"}, {{{4}, 1.0}, {{3}, 8.0}, {{2}, {}}, {{1}, 4.0}});
  const Replayed replayed = replay_of(run, {.strategy = "exhaustive", .budget = 3});
  EXPECT_THAT(replayed.rows, ElementsAre(3, 2, 1));
  EXPECT_EQ(replayed.score, 0.25);
  EXPECT_EQ(replay_of(run, one_by_one).score, 1);
}

TEST(Replay, EvaluatesEachRowOnceHoweverManyFailOrAreInFlight) {
  for (const std::int64_t period : {1, 3, 200, 1000}) {
    const auto run = long_table([&](std::int64_t x) { return (x + 1) % period == 0; });
    for (const std::uint32_t in_flight : {1U, 3U, 500U}) {
      SCOPED_TRACE(::testing::Message() << "1 in " << period << ", " << in_flight << " in flight");
      const Replayed replayed = replay_of(run, {.strategy = "annealing"}, {.in_flight = in_flight});
      EXPECT_THAT(replayed.rows, SizeIs(200));
      EXPECT_THAT(std::set(replayed.rows.begin(), replayed.rows.end()), SizeIs(200));
      EXPECT_EQ(replayed.score, period <= 200 ? 1 : 0);
    }
  }
}

TEST(Replay, AStrategyCannotLearnFromWhatIsInFlight) {
  const auto valid = long_table([](std::int64_t) { return true; });
  const auto failing = long_table([](std::int64_t) { return false; });
  const SearchPlan plan{.strategy = "annealing", .budget = 30};
  EXPECT_EQ(replay_of(valid, plan, {.in_flight = 30}).rows,
            replay_of(failing, plan, {.in_flight = 30}).rows);
  EXPECT_NE(replay_of(valid, plan).rows, replay_of(failing, plan).rows);
}

TEST(Replay, RecordedCostsSetTheClockAndTheOrderOfResults) {
  // They cost 1000, 100 and 5 ms: a row with no benchmark's cost ran at least once.
  const auto run = run_with({"x"}, {{{1}, 2.0, 900, 100}, {{2}, {}, 100}, {{3}, 5.0}});
  EXPECT_DOUBLE_EQ(replay_of(run, one_by_one, {.recorded_costs = true}).elapsed.count(), 1.105);

  const Replayed abreast = replay_of(run, one_by_one, {.in_flight = 3, .recorded_costs = true});
  EXPECT_THAT(abreast.rows, ElementsAre(2, 1, 0));
  EXPECT_DOUBLE_EQ(abreast.elapsed.count(), 1);

  const Replayed costless = replay_of(run, one_by_one, {.in_flight = 3});
  EXPECT_THAT(costless.rows, ElementsAre(0, 1, 2));
  EXPECT_EQ(costless.elapsed.count(), 0);
}

}  // namespace
}  // namespace portune::orchestrator
