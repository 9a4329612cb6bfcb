#include <gmock/gmock.h>

#include <set>
#include <stdexcept>
#include <vector>

#include "suites/common/fill.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

using ::testing::ElementsAre;
using ::testing::StrEq;
using ::testing::ThrowsMessage;

auto fails_with(const char* message) {
  return ThrowsMessage<std::invalid_argument>(StrEq(message));
}

std::vector<float> reals_of(std::string_view text) {
  return NumberReader({"data", text}).reals("a height");
}

TEST(NumberReader, AcceptsAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_THAT(reals_of("\xEF\xBB\xBF"
                       "1.5\t-2\r\n\r\n3e2 1e-60\r\n"),
              ElementsAre(1.5, -2, 300, 0));
}

TEST(NumberReader, AcceptsAPlusSign) {
  EXPECT_THAT(reals_of("+1.5 +2e+01"), ElementsAre(1.5, 20));
  EXPECT_EQ(NumberReader({"data", "+7"}).integer("a count", 1, 9), 7);
  EXPECT_THAT([] { reals_of("+-1"); }, fails_with("data:1: expected a height, but found '+-1'"));
}

TEST(NumberReader, TakesALoneCarriageReturnForTheEndOfALine) {
  NumberReader reader({"data", "7 \r8\r"});
  EXPECT_EQ(reader.word("a word"), "7");
  EXPECT_TRUE(reader.at_end_of_line());
  EXPECT_THAT([&] { reader.expect_end(); },
              fails_with("data:2: expected the end of the file, but found '8'"));
}

TEST(NumberReader, SaysThatAFileIsNoText) {
  const std::string in_utf16{'\xFF', '\xFE', '1', '\0'};
  EXPECT_THAT([&] { reals_of(in_utf16); },
              fails_with("data:1: expected a height, but the file is binary or in UTF-16; save it "
                         "as text in UTF-8"));
}

TEST(NumberReader, NamesTheFileTheLineAndTheCause) {
  EXPECT_THAT([] { reals_of("1\r\n\r\n2 3,5"); },
              fails_with("data:3: expected a height, but found '3,5'"));
  EXPECT_THAT([] { reals_of("nan"); }, fails_with("data:1: expected a height, but found 'nan'"));
  EXPECT_THAT([] { reals_of("1e39"); }, fails_with("data:1: expected a height, but found '1e39'"));
  EXPECT_THAT([] { reals_of(""); }, fails_with("data:1: expected a height, but the file ends"));
}

TEST(NumberReader, HoldsIntegersToTheirRangeAndKnowsWhereLinesEnd) {
  NumberReader reader({"data", "7 word\r\n8 \r\n10"});
  EXPECT_EQ(reader.integer("a count", 1, 9), 7);
  EXPECT_FALSE(reader.at_end_of_line());
  EXPECT_EQ(reader.word("a word"), "word");
  EXPECT_EQ(reader.integer("a count", 1, 9), 8);
  EXPECT_TRUE(reader.at_end_of_line());
  EXPECT_THAT([&] { reader.integer("a count", 1, 9); },
              fails_with("data:3: expected a count from 1 to 9, but found '10'"));
}

TEST(Fill, IntegersReachBothEndsAndNoFurther) {
  std::vector<std::int32_t> values(100);
  fill_integers(values, 1, -1, 2);
  EXPECT_THAT(std::set(values.begin(), values.end()), ElementsAre(-1, 0, 1, 2));
}

}  // namespace
}  // namespace portune::suites
