#include "core/sizes/size_list.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "core/error.hpp"
#include "tests/support/files.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

std::vector<std::string> listed(const std::vector<std::string>& arguments,
                                const SizeListOptions& options = {}) {
  std::vector<std::string> texts;
  for (const ListedSize& size : list_sizes(arguments, options)) {
    texts.push_back(fmt::format("{}", fmt::join(size.requests, ",")));
  }
  return texts;
}

void expect_refused(const std::vector<std::string>& arguments, const std::string& complaint,
                    const SizeListOptions& options = {}) {
  EXPECT_THAT([&] { listed(arguments, options); }, ThrowsMessage<InputError>(HasSubstr(complaint)));
}

TEST(SizeList, LeavesEveryWayOfGivingOneSizeAlone) {
  using Arguments = std::vector<std::string>;
  for (const Arguments& one : {Arguments{}, Arguments{"512x256"}, Arguments{"n=512,steps=10"},
                               Arguments{"tiny", "steps=3"}}) {
    EXPECT_FALSE(is_size_list(one));
  }
  for (const char* many : {"1,2", "n=1,2", "n=1;n=2", "@file", "1..9"}) {
    EXPECT_TRUE(is_size_list(Arguments{many})) << many;
  }
}

TEST(SizeList, CombinesTheValuesOfNamesAndOfArguments) {
  EXPECT_THAT(listed({"8x4,tiny"}), ElementsAre("8x4", "tiny"));
  EXPECT_THAT(listed({"m=1,2,n=3,4"}), ElementsAre("m=1,n=3", "m=1,n=4", "m=2,n=3", "m=2,n=4"));
  EXPECT_THAT(listed({"m=1,n=3;m=2,n=4", "k=5"}), ElementsAre("m=1,n=3,k=5", "m=2,n=4,k=5"));
  EXPECT_THAT(listed({"m=1,2,n=3,4"}, {.filter = "m * n % 2"}), ElementsAre("m=1,n=3"));
}

TEST(SizeList, ReadsAFileAsPeopleSaveIt) {
  testing::TemporaryFolder folder;
  const auto in_file = [&](std::string_view text) {
    return listed({"@" + folder.write("sizes.txt", text).string()});
  };
  EXPECT_THAT(
      in_file(
          "\xEF\xBB\xBF# Sizes\r\n8x4\r\n\r\n 9\t5 # odd\r\n7, 3\r\n6 x 2\r\nm = 1, n=2\r\ntiny"),
      ElementsAre("8x4", "9x5", "7x3", "6x2", "m=1,n=2", "tiny"));
  EXPECT_THAT(in_file("\"y\",\"x\"\n1,2\n3,4\n"), ElementsAre("y=1,x=2", "y=3,x=4"));
  EXPECT_THAT([&] { in_file("m,n\n1,2\n3\n"); },
              ThrowsMessage<InputError>(HasSubstr("sizes.txt:3: 1 values for the 2 names")));
  EXPECT_THAT(in_file("#N/A,4\n"), ElementsAre("#N/Ax4"));
  EXPECT_THAT([&] { in_file("# none\n"); }, ThrowsMessage<InputError>(HasSubstr("lists no size")));
}

TEST(SizeList, DrawsEvenlyOnALogarithmicScaleAndKeepsTheFirstDraws) {
  const std::vector<std::string> all = listed({"1024..1048575"}, {.draws = 200});
  ASSERT_THAT(all, SizeIs(200));
  const auto count = [&](auto is_counted) {
    return std::ranges::count_if(all,
                                 [&](const auto& text) { return is_counted(std::stol(text)); });
  };
  EXPECT_EQ(count([](long size) { return size < 1024 || size > 1048575; }), 0);
  EXPECT_NEAR(static_cast<double>(count([](long size) { return size < 32768; })), 100, 10);
  EXPECT_GT(count([](long size) { return size % 64 == 0; }), 50);
  EXPECT_GT(count([](long size) { return size % 2 == 1; }), 30);
  EXPECT_TRUE(
      std::ranges::equal(listed({"1024..1048575"}, {.draws = 20}), std::span(all).first(20)));
  EXPECT_NE(listed({"1024..1048575"}, {.draws = 200, .seed = 1}), all);
}

TEST(SizeList, DrawsOnlyMultiplesOfTheStepThatPassTheFilter) {
  EXPECT_THAT(listed({"n=10..70:16"}, {.filter = "n != 32"}),
              ::testing::UnorderedElementsAre("n=16", "n=48", "n=64"));
}

TEST(SizeList, RefusesWhatMakesNoSense) {
  expect_refused({"4,,8"}, "an entry is empty");
  expect_refused({"9..3"}, "is empty");
  expect_refused({"0..3"}, "not a range");
  expect_refused({"1...3"}, "not a range");
  expect_refused({"1..9:0"}, "not a range");
  expect_refused({"@absent.txt"}, "absent.txt");
  expect_refused({"1,2"}, "--draw needs a range", {.draws = 3});
  expect_refused({"1..9"}, "--where", {.filter = "n > 2"});
  expect_refused({"n=1..9"}, "no size is left", {.filter = "n > 9"});
  expect_refused(std::vector<std::string>(64, "1,2"), "past the limit of 2000");
}

}  // namespace
}  // namespace portune
