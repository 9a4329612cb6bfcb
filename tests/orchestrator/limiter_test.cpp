// `tune --limit-occupancy`, on the mock driver's cards.

#include <gmock/gmock.h>

#include <set>

#include "tests/devices/mock_card.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// `scheme` is "nvidia" for a card that tells what its units can hold.
Words one_card(const std::string& scheme) {
  return mock_driver(scheme) + Words{"CUDA_VISIBLE_DEVICES=0"};
}

/// A unit holds four of its groups. Macros put the signature together, and p=1 is much the faster.
ProblemSketch in_large_groups() {
  return {.kernel = R"(
      #define PARAMETERS volatile __global int* out, int choice
      #define KERNEL(first, second) __kernel void first##second(PARAMETERS)
      __kernel void idle(void) {}
      KERNEL(r, un) {
        const int i = get_global_id(0);
        for (int k = choice == 1 ? 0 : 40000; k >= 0 && i < 64; --k) out[i] = i + k;
      })",
          .parameters = counting_parameter("p", 2),
          .global_size = "512",
          .local_size = "512"};
}

/// The paddings that the search of `p` has a valid result for.
std::set<std::int64_t> paddings_of(const Tuning& tuning, std::int64_t p) {
  std::set<std::int64_t> paddings;
  for (const StoredResult& result : tuning.searched()) {
    if (result.configuration.contains("local_padding_bytes") && result.integer("p") == p) {
      EXPECT_EQ(result.verdict(), "ok");
      EXPECT_EQ(value_of(result.measurement.counters, "local_memory_bytes"),
                result.integer("local_padding_bytes"));
      paddings.insert(result.integer("local_padding_bytes"));
    }
  }
  return paddings;
}

TEST(Limiter, TheWinnerOfAnEarlierSearchIsPaddedStepByStepAndOnlyOnce) {
  Tuning tuning(in_large_groups());
  ASSERT_EQ(tuning.tune({}, one_card("nvidia")).status, 0);
  const Finished limited = tuning.tune({"--limit-occupancy"}, one_card("nvidia"));

  ASSERT_EQ(limited.status, 0) << limited.err;
  EXPECT_THAT(limited.err, HasSubstr("0 to try, resuming with 2 stored"));
  EXPECT_THAT(limited.err, HasSubstr("the best of 3 paddings is"));
  EXPECT_THAT(paddings_of(tuning, 0), ElementsAre(0));
  EXPECT_THAT(paddings_of(tuning, 1), ElementsAre(0, 57472, 76928, 115840));

  const std::size_t stored = tuning.results().size();
  EXPECT_EQ(tuning.tune({"--limit-occupancy"}, one_card("nvidia")).status, 0);
  EXPECT_THAT(tuning.results(), SizeIs(stored));
}

TEST(Limiter, AConfigurationThatIsSetIsPaddedWhateverWins) {
  Tuning tuning(in_large_groups());
  const Finished finished = tuning.tune({"--limit-occupancy", "--set", "p=0"}, one_card("nvidia"));

  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(paddings_of(tuning, 0), SizeIs(4));
  EXPECT_THAT(paddings_of(tuning, 1), IsEmpty());
}

TEST(Limiter, APaddedWinnerSaysHowToApplyItsPadding) {
  Tuning tuning(in_large_groups());
  const Finished finished = tuning.tune(
      {"--limit-occupancy", "--set", "p=1", "--set", "local_padding_bytes=1280"}, one_card("uuid"));
  ASSERT_EQ(finished.status, 0) << finished.err;

  const std::string program = build_path("bin/portune");
  for (const Words& command : {Words{"best"}, Words{"best", "--json"}, Words{"export"},
                               Words{"export", "--format", "t4"}}) {
    EXPECT_THAT(run(Words{program} + command + Words{tuning.output()}).out,
                HasSubstr("clSetKernelArg(kernel, index, 1280, NULL)"));
  }
}

TEST(Limiter, AConfigurationThatPaddingShowsToBeWrongNeverWinsAgain) {
  Tuning tuning(
      {.kernel = R"(
      __kernel void run(__global int* out, int choice) {
        // The padded source alone has a macro of this name.
        #ifdef run
        choice = 1;
        #endif
        out[get_global_id(0)] = get_global_id(0) + choice;
      })",
       .parameters = counting_parameter("p", 1),
       .references = R"({"TargetName": "out", "FillType": "Generator", "DataSource": "i"})"});
  ASSERT_EQ(tuning.tune({"--limit-occupancy"}).status, 0);
  EXPECT_THAT(tuning.tune().err, HasSubstr("0 to try, resuming with 1 stored"));

  EXPECT_EQ(tuning.tune({"--set", "local_padding_bytes=128"}).status, 1);
  EXPECT_EQ(run(Words{build_path("bin/portune"), "best", tuning.output()}).status, 1);
  const Finished plain = tuning.tune();
  EXPECT_EQ(plain.status, 1);
  EXPECT_THAT(plain.out, HasSubstr("with a padding of 128 bytes"));
}

TEST(Limiter, WhereItCannotActItSaysSoAndTheSearchStands) {
  Tuning tuning;
  const Finished finished = tuning.tune({"--limit-occupancy"});

  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("a core runs one work-group at a time"));
  EXPECT_THAT(tuning.searched(), SizeIs(4));
}

}  // namespace
}  // namespace portune::testing
