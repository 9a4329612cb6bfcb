#include "worker/program/text_comparison.hpp"

#include <gtest/gtest.h>

namespace portune::worker {
namespace {

std::string difference(std::string_view actual, std::string_view expected,
                       const Tolerance& tolerance = {}) {
  return find_difference(actual, expected, tolerance).value_or("none");
}

TEST(TextComparison, IgnoresSpacingAndHowANumberIsWritten) {
  EXPECT_EQ(difference("x = 1.5D+02\r\n  y=-0.0 +7", "x=150 y = 0 007\n"), "none");
  EXPECT_EQ(difference("-nan Infinity", "NaN inf"), "none");
}

TEST(TextComparison, NamesTheFirstDifferenceAndItsLine) {
  EXPECT_EQ(difference("a 1\nb 2.5\nc 9", "a 1\nb 2.0\nc 3"),
            "line 2: 2.5, expected 2.0 within 2e-06");
  EXPECT_EQ(difference("FAILED", "PASSED"), "line 1: 'FAILED', expected 'PASSED'");
  EXPECT_EQ(difference("1 2", "1 2 3"), "line 1: the end, expected 3");
  EXPECT_EQ(difference("1 2 3", "1 2"), "line 1: 3, expected the end");
}

TEST(TextComparison, HoldsIntegersToEveryDigitUnlessThereIsATolerance) {
  EXPECT_NE(difference("18446744073709551615", "18446744073709551614"), "none");
  EXPECT_NE(difference("-5", "5"), "none");
  EXPECT_EQ(difference("101", "100", {.relative = 0.02}), "none");
  EXPECT_NE(difference("103", "100", {.relative = 0.02}), "none");
}

TEST(TextComparison, PassesNansAndInfinitiesOnlyWhereTheyAreExpected) {
  EXPECT_NE(difference("nan", "1.0", {.absolute = 1e300}), "none");
  EXPECT_NE(difference("1e308", "inf", {.relative = 1}), "none");
  EXPECT_NE(difference("-inf", "inf"), "none");
  EXPECT_TRUE(has_only_nans("n 512 sum -nan"));
  EXPECT_FALSE(has_only_nans("nan 0.5"));
}

TEST(TextComparison, KeepsReasonsPrintable) { EXPECT_EQ(one_line("é\xff\x1b[2J\n"), "é [2J "); }

}  // namespace
}  // namespace portune::worker
