#include "stencil/evaluation/evaluation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <string>

#include "core/error.hpp"
#include "portune/random.hpp"

namespace portune::stencil {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::Lt;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

template <class T>
struct Evaluated {
  std::vector<T> out;
  Margins margins;
};

/// Over one row, with clamped edges. The body starts in line 4, and `x` is the pixel of `in`.
template <class Out, class In>
Evaluated<Out> along_row(const std::string& body, std::vector<In> in, std::int64_t steps = 1) {
  const auto name = []<class T>(T) -> std::string {
    return std::is_integral_v<T> ? "int" : "float";
  };
  const std::string text =
      "#pragma imcl grid(in, out)\n#pragma imcl boundary_cond(in:clamped)\nvoid f(Image<" +
      name(In{}) + "> in, Image<" + name(Out{}) + "> out) { " + name(In{}) +
      " x = in[idx][idy];\n" + body + "\n}";
  std::vector<Out> out(in.size());
  Evaluation evaluation{
      .extent = {std::ssize(in), 1, 1},
      .arguments = {std::as_writable_bytes(std::span(in)), std::as_writable_bytes(std::span(out))},
      .steps = steps};
  if (steps > 1) {
    evaluation.swaps = {{0, 1}};
  }
  const std::vector<Margins> margins = evaluate(parse_stencil("f.imcl", text), evaluation);
  return {out, margins[1]};
}

template <class Out, class In>
Evaluated<Out> of_each(const std::string& expression, const std::vector<In>& in) {
  return along_row<Out>("out[idx][idy] = " + expression + ";", in);
}

std::vector<float> noise(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(random_unit(1, i));
  }
  return values;
}

auto exact() { return Each(Lt(1e-30F)); }

auto faults_with(const std::string& start) { return ThrowsMessage<InputError>(StartsWith(start)); }

TEST(Evaluating, IntegersFollowCAtTheirLimits) {
  const std::vector<int> in = {INT_MIN, -7, INT_MAX};
  EXPECT_THAT(of_each<int>("x + 1", in).out, ElementsAre(INT_MIN + 1, -6, INT_MIN));
  EXPECT_THAT(of_each<int>("x / 2 + x % 2", in).out, ElementsAre(-(1 << 30), -4, 1 << 30));
  EXPECT_THAT(of_each<int>("x / (x - x - 1)", in).out, ElementsAre(INT_MIN, 7, -INT_MAX));
  EXPECT_THAT(of_each<int>("x < 0u", in).out, Each(0));
  EXPECT_THAT(of_each<int>("(char)x >> 1", in).out, ElementsAre(0, -4, -1));
  EXPECT_THAT(of_each<int>("popcount(x) + clz(x)", in).out, ElementsAre(1, 30, 32));
  EXPECT_THAT(of_each<int>("x * x", in).margins, Each(0));
}

TEST(Evaluating, ARowLongerThanARunHasNoSeams) {
  std::vector<int> in(1500);
  std::iota(in.begin(), in.end(), 0);
  std::vector<int> expected(in.size(), 2);
  expected.front() = expected.back() = 1;
  EXPECT_EQ(of_each<int>("in[idx + 1][idy + 1] - in[idx - 1][idy]", in).out, expected);
}

TEST(Evaluating, ThreadsShareTheStepsOfALongRow) {
  const std::string shift = "out[idx][idy] = in[idx + 1][idy] / 3;";
  const std::vector<float> in = noise(200'000);
  const Evaluated<float> evaluated = along_row<float>(shift, in, 2);
  for (std::size_t i = 0; i + 2 < in.size(); i += 97) {
    ASSERT_NEAR(evaluated.out[i], in[i + 2] / 9, 1e-7) << i;
  }
}

TEST(Evaluating, FaultsNameThePlaceAndTheFirstPixel) {
  std::vector<int> in(100'000, 1);
  in[70'000] = in[90'000] = 0;
  EXPECT_THAT([&] { of_each<int>("7 / x", in); },
              faults_with("f.imcl:4:19: an integer is divided by zero at idx = 70000, idy = 0"));
  EXPECT_THAT([&] { along_row<int>("int a[3] = {x};\nout[idx][idy] = a[3 - x];", in); },
              ThrowsMessage<InputError>(AllOf(
                  StartsWith("f.imcl:5:"),
                  HasSubstr("index 3 is outside the 3 elements of 'a' at idx = 70000, idy = 0"))));
}

TEST(Evaluating, TheLoopThatDoesNotEndIsBlamed) {
  const std::string body = "while (x)\n for (int i = 0; i < 99; i++) {}\nout[idx][idy] = 1;";
  EXPECT_THAT(
      [&] {
        along_row<int>(body, std::vector{0, 1});
      },
      faults_with("f.imcl:4:1: the loop has not ended after 4000000 trips at idx = 1,"));
}

TEST(Evaluating, WhatNoPixelReachesIsNoFault) {
  const std::string body = "int a[2] = {x, 5};\nout[idx][idy] = x && x < 2 ? a[x] / x : -1;";
  EXPECT_THAT(along_row<int>(body, std::vector{0, 1, 9}).out, ElementsAre(-1, 5, -1));
}

TEST(Margins, ArithmeticThatNeedsNoRoundingIsExactEvenAtTies) {
  const auto [out, margins] = of_each<float>("x * 0.5f + x >= 3", std::vector{1.0F, 2.0F, 3.0F});
  EXPECT_THAT(out, ElementsAre(0, 1, 1));
  EXPECT_THAT(margins, exact());
}

TEST(Margins, AdmitAFusedProductWhereTermsCancelAndLittleMore) {
  const std::vector<float> in = noise(1000);
  const auto [out, margins] = of_each<float>("x * x - x * x", in);
  for (std::size_t i = 0; i < in.size(); ++i) {
    const float fused = std::fma(in[i], in[i], -(in[i] * in[i]));
    EXPECT_THAT(margins[i], AllOf(Ge(std::abs(fused - out[i])), Le(1e-6F * in[i] * in[i])));
  }
}

TEST(Margins, AdmitEitherSideOnlyNextToAThreshold) {
  const std::string body = "if (x * 0.1f - 0.3f > 0) out[idx][idy] = 255;";
  EXPECT_THAT(along_row<int>(body, std::vector{2.999F, 3.0F, 3.001F}).margins,
              ElementsAre(0, 255, 0));
}

TEST(Margins, ACastOfAnInexactWholeNumberMayBeOffByOne) {
  const std::vector<int> in = {26, 27, 28};
  for (const char* quotient : {"x / 9.0f", "floor(x / 9.0f)"}) {
    const auto [out, margins] = of_each<int>(quotient, in);
    EXPECT_THAT(out, ElementsAre(2, 3, 3));
    EXPECT_THAT(margins, ElementsAre(0, 1, 0));
  }
}

TEST(Margins, WhatCLeavesUndefinedMayBeAnything) {
  EXPECT_THAT(of_each<int>("x", std::vector{1e10F, NAN, 5.5F}).margins,
              ElementsAre(INFINITY, INFINITY, 0));
}

TEST(Margins, InfinitiesThatMarkADistanceStayCertain) {
  const auto [out, margins] =
      of_each<float>("fmin(x, in[idx + 1][idy] + 1)", std::vector{INFINITY, INFINITY, 0.0F, 3e38F});
  EXPECT_THAT(out, ElementsAre(INFINITY, 1, 0, 3e38F));
  EXPECT_THAT(std::vector(margins.begin(), margins.end() - 1), exact());
}

TEST(Margins, FollowTheSlopeOfAFunction) {
  const Margins margins = of_each<float>("sin(x * 0.1f)", std::vector{1.0F, 1e5F}).margins;
  EXPECT_THAT(margins, ElementsAre(AllOf(Gt(1e-7F), Lt(1e-6F)), AllOf(Gt(1e-3F), Lt(1e-2F))));
}

TEST(Margins, OfARootNearZeroStayNarrowIfItsOperandCannotBeNegative) {
  const auto margins_of_root = [](const std::string& operand) {
    const std::string body =
        "float d = x * 0.3f - x * 0.3f, sum = 0;\nif (idx > 0) sum += d * d;\n";
    return along_row<float>(body + "out[idx][idy] = sqrt(" + operand + ");", noise(4)).margins;
  };
  for (const char* operand : {"sum", "d * d + 2 * sum", "(d + d) * (d + d)", "pow(d, 2) / 9",
                              "fmax(d, 0)", "fabs(d)", "clamp(d, 0.0f, 1.0f)"}) {
    EXPECT_THAT(margins_of_root(operand), Each(Lt(1e-3F))) << operand;
  }
  EXPECT_THAT(margins_of_root("d"), Each(INFINITY));
  EXPECT_THAT(margins_of_root("d * d + d"), Each(INFINITY));
}

TEST(Margins, NextToAPoleAdmitAnything) {
  EXPECT_THAT(of_each<float>("tan(x * 0.1f)", std::vector{15.707963F, 15.7F}).margins,
              ElementsAre(INFINITY, Lt(2)));
}

TEST(Margins, AfterManyStepsOfAWaveTheyAdmitOtherRoundingButNoLostStep) {
  // Radii would grow nearly fourfold in each step.
  const std::string body = R"(out[idx][idy] = 2 * x - out[idx][idy] +
                              0.3f * (in[idx - 1][idy] - 2 * x + in[idx + 1][idy]);)";
  constexpr int steps = 60;
  std::vector<float> start = noise(200);
  const float mean = std::reduce(start.begin(), start.end()) / 200;
  std::ranges::transform(start, start.begin(), [mean](float value) { return value - mean; });
  const auto [out, margins] = along_row<float>(body, start, steps);

  std::vector<double> now(start.begin(), start.end());
  std::vector<double> before(now.size());
  for (int step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < now.size(); ++i) {
      const double around = now[i == 0 ? 0 : i - 1] + now[std::min(i + 1, now.size() - 1)];
      before[i] = 2 * now[i] - before[i] + double{0.3F} * (around - 2 * now[i]);
    }
    std::swap(now, before);
  }
  std::size_t telling = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    EXPECT_NEAR(now[i], out[i], margins[i]);
    telling += std::abs(before[i] - out[i]) > margins[i] ? 1U : 0U;
  }
  EXPECT_GT(telling, 190U);
}

TEST(Margins, StayZeroOverManyExactSteps) {
  const auto [out, margins] =
      along_row<float>("out[idx][idy] = in[idx - 1][idy] + 1;", std::vector{1.0F, 7.0F, 9.0F}, 4);
  EXPECT_THAT(out, Each(5));
  EXPECT_THAT(margins, exact());
}

}  // namespace
}  // namespace portune::stencil
