#include "core/space/activity.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/space/space.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Values integers(std::initializer_list<std::int64_t> numbers) {
  return {numbers.begin(), numbers.end()};
}

/// `tile` is active when `on`, and rests at 8.
SpaceDefinition switched(std::vector<std::string> conditions) {
  SpaceDefinition space{.parameters = {{"on", integers({0, 1})},
                                       {"tile", integers({4, 8}), std::int64_t{8}},
                                       {"block", integers({2, 4})}},
                        .conditions = std::move(conditions)};
  space.conditions.push_back(active_when("tile", "on"));
  resolve_activities(space);
  return space;
}

/// Each as its digits.
std::set<std::string> members_of(const SpaceDefinition& definition) {
  const Space space(definition);
  std::set<std::string> members;
  for (PointIndex point = 0; point < space.size(); ++point) {
    std::string digits;
    for (const Value& value : space.at(point)) {
      digits += to_text(value);
    }
    members.insert(digits);
  }
  return members;
}

TEST(ActiveWhen, HoldsAnInactiveParameterAtItsDefault) {
  EXPECT_THAT(members_of(switched({})), ElementsAre("082", "084", "142", "144", "182", "184"));
}

TEST(ActiveWhen, LetsNoConditionRemoveAConfigurationForAnInactiveValue) {
  for (const char* condition :
       {"tile <= block", "not tile > block", "block // tile", "all(tile <= b for b in [block])",
        "1 / (8 - tile) and block > 2 + 0 * tile"}) {
    EXPECT_THAT(members_of(switched({condition})), ElementsAre("082", "084", "144")) << condition;
  }
}

TEST(ActiveWhen, KeepsWhatAConditionSaysOfTheActiveParameters) {
  for (const char* condition :
       {"block > 2 and tile < 8", "not (block == 2 or tile == 8)", "2 < block >= tile",
        "(on and tile // 8) + 4 <= block", "(not on or tile == 4) * block == 4",
        "(tile if on else 3) - block <= 0",
        "(on and tile == 4 == block) or (not on and block == 4)"}) {
    EXPECT_THAT(members_of(switched({condition})), ElementsAre("084", "144")) << condition;
  }
}

TEST(ActiveWhen, FollowsChainsInAnyOrder) {
  SpaceDefinition space{
      .parameters = {{"c", integers({1, 2})}, {"b", integers({1, 0})}, {"a", integers({0, 1})}},
      .conditions = {"c is active when b", "b is active when a"}};
  resolve_activities(space);

  EXPECT_THAT(members_of(space), ElementsAre("101", "110", "111", "211"));
  EXPECT_THAT(ActivityTests(space).inactive_in(integers({1, 1, 0})), ElementsAre(0, 1));
}

TEST(ActiveWhen, RestsAtValuesOfEveryType) {
  for (const Values& values : {Values{"it's \\n", "b"}, Values{-1e-7, 2.0}, Values{true, false}}) {
    SpaceDefinition space{.parameters = {{"on", {false, true}}, {"x", values}},
                          .conditions = {"x is active when on"}};
    resolve_activities(space);

    EXPECT_THAT(
        members_of(space),
        ::testing::AllOf(::testing::SizeIs(3), ::testing::Contains("False" + to_text(values[0]))));
  }
}

TEST(ActiveWhen, RestsAParameterThatIsNamedByAReservedWord) {
  for (const char* name : {"lambda", "True"}) {
    SpaceDefinition space{.parameters = {{"on", integers({0, 1})}, {name, integers({1, 2})}},
                          .conditions = {active_when(name, "on")}};
    resolve_activities(space);

    EXPECT_THAT(members_of(space), ElementsAre("01", "11", "12")) << name;
  }
}

TEST(ActiveWhen, FindsAConfigurationWhateverItsInactiveValue) {
  const Space space(switched({}));

  EXPECT_EQ(space.at(space.find(integers({0, 99, 2})).value()), integers({0, 8, 2}));
  EXPECT_FALSE(space.find(integers({1, 99, 2})));
}

TEST(ActiveWhen, RefusesCyclesAndFaultyEntries) {
  for (const auto& [entry, message] : {std::pair{"on is active when tile > 4", "on -> tile -> on"},
                                       {"block is active when block", "block -> block"},
                                       {"tile is active when block", "two conditions"},
                                       {"blok is active when on", "did you mean 'block'"}}) {
    const std::string condition = entry;
    EXPECT_THAT([&] { switched({condition}); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(ActiveWhen, RefusesTestsThatGrowWithoutBound) {
  SpaceDefinition space{.parameters = {{"p0", integers({0, 1})}}};
  for (int i = 1; i < 60; ++i) {
    const std::string before = space.parameters.back().name;
    space.parameters.push_back({"p" + std::to_string(i), integers({0, 1})});
    std::string test = before + " == 0 or ";
    space.conditions.push_back(active_when(space.parameters.back().name, test += before));
  }
  EXPECT_THAT([&] { resolve_activities(space); }, ThrowsMessage<InputError>(HasSubstr("too many")));
}

}  // namespace
}  // namespace portune
