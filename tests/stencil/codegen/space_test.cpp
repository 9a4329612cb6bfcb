// What the compiler derives from a stencil, without a device.

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "tests/stencil/codegen/compiled.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::string smooth_with(const std::string& directives, const std::string& radius = "3") {
  return "#pragma imcl grid(in, out)\n" + directives + "\n#define R " + radius + R"(
void smooth(Image<float> in, Image<float> out, float w[2 * R], float lut[300], float gain) {
  float sum = lut[idy % 300];
  for (int d = -R; d < R; d++) sum += w[d + R] * in[idx + d][idy + d];
  out[idx][idy] = gain * sum;
})";
}

std::vector<std::int64_t> offered(const Compiled& compiled, const std::string& name) {
  std::vector<std::int64_t> values;
  for (const Parameter& parameter : compiled.kernel.parameters) {
    for (const Value& value : parameter.name == name ? parameter.values : Values{}) {
      values.push_back(std::get<std::int64_t>(value));
    }
  }
  return values;
}

bool admits(const Compiled& compiled, const Choices& choices) {
  return compiled.space().find(compiled.configuration(choices)).has_value();
}

TEST(KernelSpace, OffersEachArrayTheMemoriesThatSuitIt) {
  const Compiled compiled(smooth_with(""));

  for (const char* name : {"in_local", "in_image", "w_constant"}) {
    EXPECT_THAT(offered(compiled, name), ElementsAre(0, 1)) << name;
  }
  for (const char* name : {"in_constant", "lut_constant", "out_local", "out_image", "w_image"}) {
    EXPECT_THAT(offered(compiled, name), IsEmpty()) << name;
  }
  EXPECT_THAT(offered(compiled, "unroll_d"), ElementsAre(1, 2, 3, 6));
}

TEST(KernelSpace, HonoursTheDirectives) {
  const Compiled compiled(
      smooth_with("#pragma imcl image_mem(in)\n#pragma imcl constant_mem(w)\n#pragma imcl "
                  "constant_mem_cand(lut)"));

  EXPECT_THAT(offered(compiled, "in_image"), ElementsAre(1));
  EXPECT_THAT(offered(compiled, "w_constant"), ElementsAre(1));
  EXPECT_THAT(offered(compiled, "lut_constant"), ElementsAre(0, 1));
  EXPECT_TRUE(admits(compiled, {}));
}

TEST(KernelSpace, HoldsNoPointTwice) {
  const Compiled compiled(smooth_with(""));

  EXPECT_TRUE(admits(compiled, {{"interleaved", 1}, {"tile_size_x", 2}}));
  EXPECT_FALSE(admits(compiled, {{"interleaved", 1}, {"tile_size_x", 1}}));
  EXPECT_FALSE(admits(compiled, {{"aligned_loads", 1}, {"vector_width", 1}, {"jammed", 0}}));
  EXPECT_FALSE(admits(compiled, {{"aligned_loads", 1}, {"in_image", 1}}));
}

TEST(KernelSpace, ShrinksTheDefaultUntilAForcedTileFits) {
  const Compiled compiled(smooth_with("#pragma imcl local_mem(in)", "30"));

  EXPECT_TRUE(admits(compiled, {}));
  EXPECT_FALSE(admits(compiled, {{"block_size_x", 32}, {"block_size_y", 2}}));
}

TEST(KernelSpace, RefusesDirectivesThatNoDeviceIsSureToHonour) {
  const auto refused = [](const char* cause) {
    return ThrowsMessage<InputError>(AllOf(HasSubstr("test.imcl:4:"), HasSubstr(cause)));
  };

  EXPECT_THAT([] { Compiled(smooth_with("#pragma imcl local_mem(in)", "64")); },
              refused("32 KiB of local memory"));
  EXPECT_THAT([] { Compiled(smooth_with("#pragma imcl local_mem(in)", "65")); },
              refused("more than 64 pixels away"));
  EXPECT_THAT(
      [] {
        Compiled(smooth_with("#pragma imcl constant_mem(in)"), {129, 128, 1});
      },
      refused("'in' has 66048 bytes"));
}

TEST(KernelSpace, HasNoVectorsWhereLanesWouldIndexALocalArrayDifferently) {
  const auto counting = [](const std::string& bin) {
    return Compiled(
        "#pragma imcl grid(in, out)\nvoid f(Image<int> in, Image<int> out) {"
        "int bins[4] = {0}; bins[" +
        bin +
        " & 3] += in[idx][idy];"
        "out[idx][idy] = bins[1]; }");
  };

  EXPECT_THAT(offered(counting("idy"), "vector_width"), Contains(16));
  EXPECT_THAT(offered(counting("idx"), "vector_width"), ElementsAre(1));
  EXPECT_TRUE(admits(counting("idx"), {}));
}

TEST(KernelSpace, DoesNotMultiplyALargeLocalArray) {
  const Compiled compiled(R"(#pragma imcl grid(out)
void f(Image<int> out) { int big[2000]; big[idy % 2000] = idx; out[idx][idy] = big[3]; })");

  EXPECT_TRUE(admits(compiled, {}));
  EXPECT_TRUE(admits(compiled, {{"vector_width", 2}}));
  EXPECT_FALSE(admits(compiled, {{"vector_width", 4}}));
}

TEST(KernelSource, KeepsTheUsersNamesAndLoops) {
  EXPECT_THAT(
      Compiled(smooth_with("")).kernel.source,
      AllOf(HasSubstr("void smooth("), HasSubstr("for (int d = -3; d < 3; d++) {"),
            HasSubstr("sum += w[d + 3] * in(idx + d, idy + d);"), HasSubstr("*out = gain * sum;")));
}

TEST(KernelLaunches, CoverATallPartWithinEveryDevicesLimit) {
  const Compiled compiled(smooth_with(""), {300, 700'000, 1});
  const Values values = compiled.configuration();

  const std::vector<Launch> launches = compiled.kernel.launches(
      {compiled.kernel.parameters, values}, {10, 600'011}, std::vector<stencil::Actual>(5));

  ASSERT_EQ(launches.size(), 2);
  EXPECT_EQ(launches[0].groups, (Extent{2, 65'535, 1}));
  EXPECT_EQ(launches[1].groups, (Extent{2, 9'466, 1}));
  EXPECT_THAT(launches[1].arguments, Contains(scalar(std::int32_t{10 + 8 * 65'535})));
}

}  // namespace
}  // namespace portune::testing
