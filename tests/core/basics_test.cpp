#include <gmock/gmock.h>

#include <numeric>

#include "core/error.hpp"
#include "core/results/records.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/digest.hpp"
#include "core/support/statistics.hpp"
#include "core/support/wire.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::int64_t> sizes_after(std::vector<std::string> requests) {
  return SizeRequests(std::move(requests))
      .apply({{"width", 10}, {"height", 20}}, {{"tiny", {1, 2}}});
}

TEST(Sizes, FollowPresetsPositionsAndNamesInOrder) {
  EXPECT_THAT(sizes_after({}), ElementsAre(10, 20));
  EXPECT_THAT(sizes_after({"7"}), ElementsAre(7, 20));
  EXPECT_THAT(sizes_after({"7x8"}), ElementsAre(7, 8));
  EXPECT_THAT(sizes_after({"height=3,width=4"}), ElementsAre(4, 3));
  EXPECT_THAT(sizes_after({"tiny", "height=5"}), ElementsAre(1, 5));
}

TEST(Sizes, RefuseWhatTheProblemDoesNotDeclare) {
  EXPECT_THAT([] { sizes_after({"widht=3"}); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'width'")));
  EXPECT_THAT([] { sizes_after({"1x2x3"}); }, ThrowsMessage<InputError>(HasSubstr("3 values")));
  EXPECT_THAT([] { sizes_after({"-4"}); }, ThrowsMessage<InputError>(HasSubstr("whole number")));
  EXPECT_THROW(std::ignore = SizeRequests({"4"}).resolved(), InputError);
}

TEST(Sizes, ALoneNumberAlsoSetsThoseThatFollowTheFirst) {
  const std::vector<Size> sizes{{"rows", 1}, {"columns", 2, true}, {"steps", 3}};
  EXPECT_THAT(SizeRequests({"7"}).apply(sizes, {}), ElementsAre(7, 7, 3));
  EXPECT_THAT(SizeRequests({"7x8"}).apply(sizes, {}), ElementsAre(7, 8, 3));
}

TEST(Sizes, OneThatAnInputFixesOutlastsPresetsAndCannotBeContradicted) {
  const auto after = [](std::vector<std::string> words) {
    SizeRequests requests(std::move(words));
    requests.fix({"width", 64});
    return requests.apply({{"width", 10}, {"steps", 20}}, {{"tiny", {1, 2}}});
  };
  EXPECT_THAT(after({}), ElementsAre(64, 20));
  EXPECT_THAT(after({"tiny"}), ElementsAre(64, 2));
  EXPECT_THAT(after({"64x5"}), ElementsAre(64, 5));
  EXPECT_THROW(after({"width=63"}), InputError);
}

TEST(Statistics, MedianIntervalMatchesTheBinomialTable) {
  const auto ranks = [](std::size_t count) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1.0);
    const Interval interval = median_interval(samples);
    return std::pair(interval.low, interval.high);
  };
  EXPECT_EQ(ranks(1), std::pair(1.0, 1.0));
  EXPECT_EQ(ranks(6), std::pair(1.0, 6.0));
  EXPECT_EQ(ranks(9), std::pair(2.0, 8.0));
  EXPECT_EQ(ranks(20), std::pair(6.0, 15.0));
  EXPECT_EQ(ranks(100), std::pair(40.0, 61.0));
}

TEST(Statistics, MedianOfAnEvenCountIsTheMidpoint) {
  EXPECT_EQ(median(std::vector{4.0, 1.0, 100.0, 2.0}), 3.0);
}

TEST(Values, PrintAsPythonDoes) {
  const std::vector<std::string> names = {"a", "b", "c", "d"};
  EXPECT_EQ(to_text(names, Values{3, 2.0, true, "x"}), "a=3 b=2.0 c=True d=x");
}

TEST(Digest, IsTheStandardNameBasedUuid) {
  EXPECT_EQ(digest("abc"), "7697a46f-b283-5da3-8e7c-62c11c03dd9e");
}

TEST(Wire, RoundTripsARecordAndRefusesEveryTruncation) {
  const ResultRecord result{
      .device = 3,
      .configuration = {1, 2.5, false, "text"},
      .measurement = {.samples_ms = {1, 2}, .counters = {{"n", "B", "s", 4}}}};
  const std::string bytes = wire::encode(Record(result));

  const auto copy = std::get<ResultRecord>(wire::decode<Record>(bytes));
  EXPECT_EQ(copy.configuration, result.configuration);
  EXPECT_EQ(wire::encode(Record(copy)), bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(std::ignore = wire::decode<Record>(bytes.substr(0, size)), wire::Malformed);
  }
}

}  // namespace
}  // namespace portune
