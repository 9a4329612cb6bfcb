#include <gmock/gmock.h>

#include <set>

#include "portune/random.hpp"
#include "tests/orchestrator/rig.hpp"

namespace portune::orchestrator {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using Kind = worker::Job::Kind;

const SearchPlan in_order{.strategy = "exhaustive"};

TEST(Scheduler, AClassSharesOneSearchAndEachClassHasItsOwn) {
  Rig rig(50, {}, {0, 0, 1});
  rig.run();

  const auto searched_by = [&](const std::set<Slot>& slots) {
    return rig.where([&](const auto& r) { return r.final_round == 0 && slots.contains(r.slot); });
  };
  EXPECT_EQ(searched_by({0, 1}), all_below(50));
  EXPECT_EQ(searched_by({2}), all_below(50));
  EXPECT_THAT(searched_by({1}), Not(IsEmpty()));
  EXPECT_TRUE(rig.scheduler.is_finished());
}

TEST(Scheduler, TheDefaultGoesFirstAndCountsAgainstTheBudget) {
  Rig rig(1000, {.budget = 1, .default_configuration = {777}}, {0, 0});
  rig.run();
  EXPECT_THAT(rig.tried(), ElementsAre(777));
}

TEST(Scheduler, ALargerBudgetAddsToStoredResults) {
  Rig rig(20, {.strategy = "exhaustive", .budget = 5}, {0});
  rig.searches[0]->record({1}, 0, 101);
  rig.searches[0]->record({17}, 0, std::nullopt);
  rig.run();
  EXPECT_THAT(rig.tried(), ElementsAre(0, 2, 3));
}

TEST(Scheduler, ASlowDeviceHoldsUpOnlyTheJobThatItIsRunning) {
  Rig rig(40, in_order, {0, 0}, 16);
  while (rig.step(0)) {
  }
  EXPECT_THAT(rig.held[1], SizeIs(1));
}

TEST(Scheduler, SlowCompilesAreNotLeftForTheEnd) {
  const Space space({{{"a", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, {"unroll", {1, 2, 4, 8}}}});
  Search search(space, in_order);
  std::vector<std::int64_t> unrolls;
  while (const std::optional<PointIndex> point = search.next(4)) {
    const Values configuration = space.at(*point);
    unrolls.push_back(std::get<std::int64_t>(configuration[1]));
    search.record(configuration, 0, 1);
    search.record_compile_time(configuration, unrolls.back() == 2 ? 5000 : 100);
  }
  ASSERT_THAT(unrolls, SizeIs(40));
  EXPECT_THAT(std::span(unrolls).last(6), Each(Not(2)));
}

TEST(Scheduler, StoppingTheSearchStillHoldsTheFinals) {
  Rig rig(1000, in_order, {0});
  rig.step(0);
  rig.scheduler.stop_search();
  rig.run();
  EXPECT_THAT(rig.tried(), ElementsAre(0, 1));
  EXPECT_THAT(rig.tried(1), ElementsAre(0, 1));
  EXPECT_TRUE(rig.scheduler.is_finished());
}

TEST(Finals, TheCloseContendersAndTheDefaultRaceOnOneDevice) {
  Rig rig(200, {.default_configuration = {150}}, {0, 0});
  rig.run();

  EXPECT_THAT(rig.tried(1), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 150));
  const Slot racer = rig.results.back().slot;
  EXPECT_THAT(rig.where([&](const auto& r) { return r.final_round > 0 && r.slot != racer; }),
              IsEmpty());
  EXPECT_THAT(rig.tried(2), IsEmpty());
}

TEST(Finals, LuckySearchTimesGiveWayToThoseThatTheyKeptOut) {
  Rig rig(20, in_order, {0});
  rig.behaviour = [](Slot, std::int64_t x, Kind kind) {
    const bool lucky = x < 3 && kind == Kind::search;
    return taking(lucky ? 10 : (x == 9 ? 50 : 200));
  };
  rig.run();
  EXPECT_THAT(rig.tried(1), ElementsAre(0, 1, 2));
  EXPECT_THAT(rig.tried(2), Contains(9));
  EXPECT_THAT(rig.tried(3), IsEmpty());
}

TEST(Finals, EndOnADeviceThatKeepsSlowingDown) {
  Rig rig(100, in_order, {0});
  rig.behaviour = [](Slot, std::int64_t, Kind kind) { return taking(kind == Kind::race ? 2 : 1); };
  rig.run();
  EXPECT_TRUE(rig.scheduler.is_finished());
  EXPECT_THAT(rig.tried(4), IsEmpty());
}

TEST(Finals, AFinalistThatFailsIsOutAndTheOthersRaceAgain) {
  Rig rig(3, in_order, {0});
  rig.behaviour = [](Slot, std::int64_t x, Kind kind) {
    return x == 0 && kind == Kind::race ? crash() : taking(100 + static_cast<double>(x));
  };
  rig.run();
  EXPECT_THAT(rig.failed(), ElementsAre(0));
  EXPECT_THAT(rig.tried(2), ElementsAre(1, 2));
}

TEST(Finals, AreNotRepeatedWhenAFinishedRunIsResumed) {
  Rig first(30, {.default_configuration = {20}}, {0});
  first.run();
  Rig second(30, {.default_configuration = {20}}, {0});
  for (const Decisions::Result& result : first.results) {
    second.searches[0]->record(result.configuration, result.final_round,
                               result.measurement.time_ms);
  }
  second.run();
  EXPECT_THAT(second.results, IsEmpty());
  EXPECT_TRUE(second.scheduler.is_finished());
}

TEST(Failures, AreResultsEvenWhenNothingWorks) {
  for (const std::vector<std::size_t>& devices : {std::vector<std::size_t>{0}, {0, 0, 0}}) {
    Rig rig(100, {}, devices);
    rig.behaviour = [](Slot, std::int64_t, Kind) { return crash(); };
    rig.run();
    EXPECT_EQ(rig.failed(), all_below(100));
    EXPECT_THAT(rig.set_aside, IsEmpty());
    EXPECT_TRUE(rig.scheduler.is_finished());
  }
}

TEST(Failures, OfADeviceThatIsSickFromTheStartAreNotStored) {
  Rig rig(100, {}, {0, 0});
  rig.behaviour = [](Slot slot, std::int64_t x, Kind) {
    return slot == 1 || x == 5 ? crash() : taking(1);
  };
  // It fails all that it is given before the sound one has shown that anything works.
  while (rig.step(1)) {
  }
  rig.run();
  EXPECT_EQ(rig.tried(), all_below(100));
  EXPECT_THAT(rig.failed(), ElementsAre(5));
  EXPECT_THAT(rig.set_aside, ElementsAre(1));
}

TEST(Failures, OfTheOnlyDeviceFallingSickLeaveTheSearchIncomplete) {
  Rig rig(100, in_order, {0});
  rig.step(0);
  rig.behaviour = [](Slot, std::int64_t, Kind) { return crash(); };
  rig.run();
  EXPECT_THAT(rig.tried(), ElementsAre(0));
  EXPECT_THAT(rig.set_aside, ElementsAre(0));
  EXPECT_FALSE(rig.scheduler.teams()[0].is_complete());
}

TEST(Failures, OfAFlakyConfigurationInACheckupAreItsOwn) {
  Rig rig(3, in_order, {0});
  rig.behaviour = [](Slot, std::int64_t x, Kind kind) {
    return x == 2 || (x == 0 && kind == Kind::checkup) ? crash()
                                                       : taking(1 + static_cast<double>(x));
  };
  rig.run();
  EXPECT_THAT(rig.failed(), ElementsAre(0, 2));
  EXPECT_THAT(rig.set_aside, IsEmpty());
}

TEST(Failures, OfARacyKernelAreNotExcusedAsTheDevices) {
  for (const std::vector<std::size_t>& devices : {std::vector<std::size_t>{0}, {0, 0, 0}}) {
    for (const double pass_rate : {0.03, 0.2, 0.7}) {
      for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Rig rig(40, in_order, devices);
        rig.behaviour = [&, draws = std::uint64_t{0}](Slot, std::int64_t, Kind kind) mutable {
          // A race has too many runs for luck.
          const bool lucky = kind != Kind::race && random_unit(seed, draws++) < pass_rate;
          return lucky ? taking(1) : Measurement::failure(Status::wrong_result, "differs");
        };
        rig.run();
        ASSERT_TRUE(rig.scheduler.teams()[0].is_complete()) << pass_rate << " " << seed;
        ASSERT_THAT(rig.searches[0]->leaderboard().entries(), IsEmpty());
      }
    }
  }
}

TEST(Failures, AreNeverTheDevicesOnceADataRaceHasShown) {
  Rig rig(20, in_order, {0});
  int checkups = 0;
  rig.behaviour = [&](Slot, std::int64_t x, Kind kind) {
    const bool passes = kind == Kind::search ? x < 10 : ++checkups == 2;
    return passes ? taking(1) : Measurement::failure(Status::wrong_result, "differs");
  };
  rig.run();
  EXPECT_THAT(rig.set_aside, IsEmpty());
  EXPECT_THAT(rig.searches[0]->leaderboard().entries(), IsEmpty());
}

TEST(Failures, OfTheSearchBetweenTwoCheckupsDoNotHastenAVerdict) {
  Probation probation;
  const worker::Finding wrong{0, Measurement::failure(Status::wrong_result, "differs")};
  for (const Kind kind : {Kind::checkup, Kind::search, Kind::checkup, Kind::search}) {
    probation.add({{.kind = kind}, wrong});
  }
  EXPECT_EQ(probation.sickness(), std::nullopt);

  probation.add({{.kind = Kind::checkup}, {0, crash()}});
  EXPECT_NE(probation.sickness(), std::nullopt);
}

TEST(Failures, OfTheOnlyDeviceTurningToWrongResultsAreNotStored) {
  Rig rig(100, in_order, {0});
  for (int job = 0; job < 3; ++job) {
    rig.step(0);
  }
  rig.behaviour = [](Slot, std::int64_t, Kind) {
    return Measurement::failure(Status::wrong_result, "differs");
  };
  rig.run();
  EXPECT_THAT(rig.failed(), IsEmpty());
  EXPECT_THAT(rig.set_aside, ElementsAre(0));
}

TEST(Failures, AreConfirmedAtOnceSoThatAStopDoesNotLoseThem) {
  Rig rig(20, in_order, {0});
  rig.behaviour = [](Slot, std::int64_t x, Kind) { return x == 0 ? taking(1) : crash(); };
  for (int job = 0; job < 3; ++job) {
    rig.step(0);
  }
  EXPECT_THAT(rig.failed(), ElementsAre(1));
}

TEST(LostRanks, ALateAnswerCountsOnce) {
  Rig rig(30, in_order, {0, 0});
  rig.settle();
  const std::deque<worker::Job> stuck = rig.held[1];
  rig.kill(1);
  rig.scheduler.receive(rig.answer(1, stuck[0]));
  rig.run();
  rig.scheduler.receive(rig.answer(1, stuck[1]));
  rig.settle();

  EXPECT_EQ(rig.tried(), all_below(30));
  EXPECT_THAT(rig.where([](const auto& r) { return r.slot == 1; }),
              ElementsAre(x_of(stuck[0].configurations[0])));
}

TEST(LostRanks, AConfigurationThatKillsThemIsGivenUpAfterTheRestIsSafe) {
  Rig rig(60, in_order, std::vector<std::size_t>(6, 0));
  rig.kills = [](std::int64_t x) { return x == 7; };
  rig.run();

  EXPECT_EQ(rig.tried(), all_below(60));
  EXPECT_THAT(rig.failed(), ElementsAre(7));
  EXPECT_EQ(std::ranges::count(rig.attempts, Values{7}, &Decisions::Attempt::configuration),
            Search::most_fatal_attempts);
}

TEST(LostRanks, ABystanderOfEarlierDeathsIsMeasured) {
  Rig rig(10, in_order, {0});
  rig.searches[0]->record_fatal_attempt(rig.space.find(Values{3}).value());
  rig.searches[0]->record_fatal_attempt(rig.space.find(Values{3}).value());
  rig.run();
  EXPECT_EQ(rig.tried(), all_below(10));
  EXPECT_THAT(rig.failed(), IsEmpty());
}

TEST(Scheduler, SettlesEachConfigurationOnceWhateverBefallsTheDevices) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::uint64_t draws = 0;
    const auto draw = [&](std::uint64_t bound) { return random_bits(seed, draws++) % bound; };
    const auto size = static_cast<std::int64_t>(1 + draw(60));
    const auto is_faulty = [share = draw(5), seed](std::int64_t x) {
      return random_bits(~seed, static_cast<std::uint64_t>(x)) % 4 < share;
    };
    Rig rig(size, {.seed = seed}, {0, 0, 0}, static_cast<std::uint32_t>(1 + draw(6)));
    rig.behaviour = [&](Slot, std::int64_t x, Kind) {
      return is_faulty(x) ? crash() : taking(1 + random_unit(seed, draws++));
    };
    for (int event = 0; event < 100; ++event) {
      const auto slot = static_cast<Slot>(draw(3));
      if (draw(10) > 0) {
        rig.step(slot);
      } else {
        rig.kill(slot);
        rig.scheduler.rejoin(slot);
      }
    }
    rig.run();

    std::vector<std::int64_t> faulty = all_below(size);
    std::erase_if(faulty, std::not_fn(is_faulty));
    ASSERT_EQ(rig.tried(), all_below(size)) << "seed " << seed;
    ASSERT_EQ(rig.failed(), faulty) << "seed " << seed;
    ASSERT_TRUE(rig.scheduler.teams()[0].is_complete()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace portune::orchestrator
