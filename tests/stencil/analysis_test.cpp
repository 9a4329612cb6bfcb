#include "stencil/analysis/analysis.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/stencil/stencil_texts.hpp"

namespace portune::stencil {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;
using testing::stencil_text;

constexpr std::size_t input = 0;
constexpr std::size_t output = 1;
constexpr std::size_t weights_argument = 3;

/// r = 3, sigma = 1.2 and width = 100, on a grid of 100 by 50.
Givens usual_givens() {
  return {.values = {{7, 3}, {8, double{1.2F}}, {9, 100}}, .extent = {{100, 50, 1}}};
}

struct Analysed {
  explicit Analysed(const std::string& body, const std::string& before = "",
                    const Givens& givens = usual_givens())
      : stencil(parse_stencil("s.imcl", stencil_text(body, before))),
        analysis(analyse(stencil, givens)) {}

  [[nodiscard]] std::vector<ExpressionFacts> facts_of(Expression::Kind kind) const {
    std::vector<ExpressionFacts> all;
    for_each_expression(stencil.entry().body, [&](const Expression& expression) {
      if (expression.kind == kind) {
        all.push_back(analysis.of(expression));
      }
    });
    return all;
  }

  Stencil stencil;
  Analysis analysis;
};

std::string shown(const std::optional<Range>& range) {
  return range ? fmt::format("{}..{}", range->low, range->high) : "any";
}

/// Of `in` along x, where `AT(x)` reads it.
std::string reach(const std::string& body, const std::string& before = "",
                  const Givens& givens = usual_givens()) {
  const Analysed result(body, before + "\n#define AT(x) out[idx][idy] += in[x][idy]", givens);
  return shown(result.analysis.arguments[input].footprint[0]);
}

void expect_reaches(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [body, expected] : cases) {
    EXPECT_EQ(reach(body), expected) << body;
  }
}

TEST(StencilAnalysis, FindsEachSideOfEachAxis) {
  const Stencil stencil = parse_stencil("s.imcl", R"(#pragma imcl grid(a)
      void f(Image a, Image b) { b[idx][idy][idz] = a[idx - 1][2 + idy][idz] + a[idx][idy][idz - 3] + a[idx + 4][idy][idz]; })");
  EXPECT_EQ(analyse(stencil).arguments[0].footprint,
            (Footprint{Range{-1, 4}, Range{0, 2}, Range{-3, 0}}));
}

TEST(StencilAnalysis, FollowsLoops) {
  expect_reaches({
      {"for (int d = -2; d < 3; d++) AT(idx + d);", "-2..2"},
      {"for (int d = r; d > -r; d -= 2) AT(idx - d);", "-3..1"},
      {"for (int x = idx - r; x <= idx + 1; ++x) AT(x);", "-3..1"},
      {"for (int i = 0; i < 9; i++) AT(idx + i % 3 - 1);", "-1..1"},
      {"for (int i = 0; i < 3; i++) for (int j = -i; j <= 2 * i; j++) AT(idx + j);", "-2..4"},
      {"for (int s = 1; s < 20; s *= 2) AT(idx + s);", "0..16"},
      {"int d = -2; while (d != 2) AT(idx + d++);", "-2..1"},
      {"int d = 0; do { AT(idx - d); } while (++d < r);", "-2..0"},
      {"for (int d = 0;; d++) { if (d > 4) break; AT(idx + d); }", "0..4"},
      {"for (int d = 1; d < 6 && flow[idx][idy] > d; d++) AT(idx + d);", "0..5"},
      {"for (int d = 0; d != 1000; d += 2) AT(idx + d);", "0..998"},
      {"int d = 0; while (d < 700) { AT(idx + d); d++; }", "0..699"},
      {"for (uint i = 0; i < 3; i++) AT(idx + i - 1);", "-1..1"},
      {"for (size_t i = 0; i < 3; i++) AT(idx + (i - 1));", "-1..1"},
      {"for (float t = -1; t <= 2; t += 0.5f) AT(idx + (int)t);", "-1..2"},
      {"int n = ceil(3 * sigma); for (int d = -n; d <= n; d++) AT(idx + d);", "-4..4"},
      {"for (int x = max(idx - 2, 0); x <= min(idx + 2, width - 1); x++) AT(x);", "-2..2"},
      {"for (int d = 0; d < flow[idx][idy]; d++) AT(idx + d);", "any"},
      {"int x = idx; while (flow[x][idy]) x--; AT(x);", "any"},
  });
  EXPECT_EQ(reach("for (int d = -r; d <= r; d++) AT(idx + d);", "", {}), "any");
}

TEST(StencilAnalysis, FollowsConditionsClampsAndData) {
  expect_reaches({
      {"AT(idx); if (r > 5) AT(idx + 9);", "0..0"},
      {"for (int d = -9; d <= 9; d++) if (d * d <= 5) AT(idx + d);", "-2..2"},
      {"AT(clamp(idx + 2, 0, width - 1));", "0..2"},
      {"int x = idx - 2; if (x < 0) x = 0; AT(x);", "-2..0"},
      {"AT(idx + 1 < width ? idx + 1 : width - 1);", "0..1"},
      {"int x = idx + 2; if (x >= width) x = 2 * width - 2 - x; AT(x);", "-2..2"},
      {"AT(abs(idx - 1));", "-1..1"},
      {"AT(idx / 4 * 4);", "-3..0"},
      {"AT((idx & ~1) + 1); AT(idx ^ 1);", "-1..1"},
      {"AT(idx + (idy & 1));", "0..1"},
      {"AT(idx + clamp(flow[idx][idy], -2, 5));", "-2..5"},
      {"AT(idx + flow[idx][idy] % 3);", "-2..2"},
      {"int d = flow[idx][idy]; if (d < -1 || d > 3) return; AT(idx + d);", "-1..3"},
      {"int d = flow[idx][idy]; switch (d) { case 2: case -1: AT(idx + d); }", "-1..2"},
      {"float x = idx + clamp(w[0], -1.5f, 1.5f); int left = floor(x); AT(left); AT(left + 1);",
       "-2..2"},
      {"float d = w[0]; if (d > 2) d = 2; if (d < 0) d = 0; AT(idx + (int)d);", "any"},  // NaN
      {"int d = flow[idx][idy]; if (abs(d) < 3) AT(idx + d);", "any"},                   // INT_MIN
      {"AT(idx + (int)pow(2, r)); AT(idx - (int)(r * sqrt(log(9 * sigma))));", "-4..8"},
      // A device's sine may fall on either side of a half.
      {"AT(idx + (int)(2 * sin(M_PI_F / (2 * r)) - 1e-7f)); AT(idx - (int)(2 * sin(M_PI_F / (2 * "
       "r))));",
       "-1..1"},
      {"AT(idx + flow[idx][idy]);", "any"},
      {"AT(0);", "any"},
      {"AT(idy);", "any"},
      {"AT(2 * idx);", "any"},
      {"AT(width - 1 - idx);", "any"},
      {"AT((idx + 1) % width);", "any"},
      {"AT(idx == 0 ? width - 1 : idx - 1);", "any"},
      {"AT((uchar)(idx - 1));", "any"},
  });
}

TEST(StencilAnalysis, FollowsTablesAndHelpers) {
  EXPECT_EQ(reach("for (int i = 0; i < 2; i++) AT(idx + dx[i]);", "const int dx[] = {-1, 2, 7};"),
            "-1..2");
  EXPECT_EQ(reach("int dx[] = {-1, 2, 7}; AT(idx + dx[flow[idx][idy]]);"), "-1..7");
  EXPECT_EQ(
      reach("int xs[2]; xs[0] = idx - r; xs[1] = idx + 1; for (int i = 0; i < 2; i++) AT(xs[i]);"),
      "-3..1");
  EXPECT_EQ(
      reach(
          "AT(inside(idx - 2, width)); AT(inside(idx + 1, width));",
          "int inside(int x, int n) { if (x < 0) return 0; if (x >= n) return n - 1; return x; }"),
      "-2..1");
  EXPECT_EQ(reach("out[idx][idy] = twice(in, idx + 1);",
                  "float at(Image i, int x) { return i[x + 1][idy]; } float twice(Image i, int x) "
                  "{ return at(i, x) + at(i, x - 5); }"),
            "-3..2");
  EXPECT_EQ(reach("int d[1] = {1}; set(d, d); AT(idx + d[0]);",
                  "void set(int* a, int* b) { a[0] = 2; b[0] += a[0]; }"),
            "0..4");
}

TEST(StencilAnalysis, CountsLoops) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"for (int i = -r; i <= r; i++) {}", "7 of 1"},
      {"int i; for (i = 10; 0 < i; i = i - 3) {}", "4 of -3"},
      {"for (uchar i = 0; i < 200; i += 7) {}", "29 of 7"},
      {"for (int x = idx - 1; x < idx + 2; x++) if (w[0]) continue;", "3 of 1, jumps"},
      {"for (int i = 5; i < 2; i++) {}", "0 of 1"},
      {"for (long i = 0; i < 3000000000; i++) {}", "3000000000 of 1"},
      {"for (int i = 0; i < 9; i++) i++;", "no"},
      {"int n = 9; for (int i = 0; i < n; i++) n--;", "no"},
      {"for (int i = 0; i < idx; i++) {}", "no"},
      {"for (int i = -1; i < 3u; i++) {}", "no"},
      {"for (int i = 0; i < 3; i++) for (int j = i; j < i + 2; j++) {}", "2 of 1"},
      {"for (int i = 0; i < 3; i++) for (int j = 0; j < i; j++) {}", "no"}};
  for (const auto& [body, expected] : cases) {
    const std::optional<CountedLoop> loop =
        Analysed(body + "out[idx][idy] = 0;").analysis.loops.back();
    EXPECT_EQ(loop
                  ? fmt::format("{} of {}{}", loop->trips, loop->step, loop->jumps ? ", jumps" : "")
                  : "no",
              expected)
        << body;
  }
}

TEST(StencilAnalysis, GivesIndicesInTermsOfCounters) {
  const Analysed result(
      "for (int i = 0; i < 3; i++) { int k = 2 * i; out[idx][idy] += w[idx + k + r]; }");
  const VariableId counter = result.analysis.loops[0].value().counter;
  const ExpressionFacts index = result.facts_of(Expression::Kind::binary).at(2);
  EXPECT_EQ(index.affine, (Affine{3, {{0, 1}, {counter, 2}}}));
  EXPECT_EQ(index.range, (Range{3, 106}));
  EXPECT_EQ(result.analysis.arguments[weights_argument].length, 107);

  const Analysed stale(
      "int k = 0; for (int i = 0; i < 3; i++) { out[idx][idy] += w[k + 1]; k = i; }");
  EXPECT_FALSE(stale.facts_of(Expression::Kind::binary).at(1).affine);
}

TEST(StencilAnalysis, ClampsOnlyTheIndicesThatMayLeaveTheirArray) {
  const Analysed result(R"(float window[9]; int n = 0;
      for (int j = -1; j <= 1; j++) for (int i = -1; i <= 1; i++) window[n++] = in[idx + i][idy + j];
      for (int i = 1; i < 9; i++) for (int j = i; j > 0 && window[j - 1] > 0; j--) window[j] = 0;
      out[idx][idy] = window[flow[idx][idy]] + w[flow[idx][idy]];)");
  std::string clamps;
  for (const ExpressionFacts& element : result.facts_of(Expression::Kind::element)) {
    clamps += element.needs_clamp ? 'y' : 'n';
  }
  EXPECT_EQ(clamps, "nnnyy");
  EXPECT_FALSE(result.analysis.arguments[weights_argument].length);
}

TEST(StencilAnalysis, KnowsWhetherEveryPixelIsWritten) {
  const auto always = [](const std::string& body) {
    return Analysed(body, "#define SET out[idx][idy] = 1")
        .analysis.arguments[output]
        .always_written;
  };
  EXPECT_TRUE(always("if (w[0]) { SET; return; } SET;"));
  EXPECT_TRUE(always("for (int i = 0; i < 5000; i++) SET;"));
  EXPECT_TRUE(always("if (idx < width) SET;"));
  EXPECT_TRUE(always("switch (idx & 1) { case 0: SET; break; case 1: SET; }"));
  EXPECT_FALSE(always("if (idx == 0) return; SET;"));
  EXPECT_FALSE(always("for (int i = 0; i < idx; i++) SET;"));
  EXPECT_FALSE(always("switch (idx % 3) { case 0: case 1: SET; }"));
  EXPECT_FALSE(always("w[0] > 0 && (SET);"));
}

TEST(StencilAnalysis, CountsOperations) {
  EXPECT_EQ(Analysed("float s = 0; for (int d = -r; d <= r; d++) s += w[d + r] * in[idx + d][idy]; "
                     "out[idx][idy] = sqrt(s);")
                .analysis.operations,
            15);
}

TEST(StencilAnalysis, RefusesRaces) {
  for (const char* target :
       {"[idx + 1][idy]", "[0][0]", "[idy][idx]", "[idx / 2][idy]", "[flow[idx][idy]][idy]"}) {
    EXPECT_THAT(refusal_of(stencil_text(fmt::format("out{} = 1;", target))),
                HasSubstr("4:1: to rule out races, a pixel may write only its own place"));
  }
  EXPECT_THAT(
      refusal_of(stencil_text("in[idx][idy] = in[idx - 1][idy];")),
      HasSubstr("4:16: this read of another pixel of 'in' would race with the write on line 4"));
  EXPECT_THAT(refusal_of(stencil_text("put(out, idx); put(out, idx + 1);",
                                      "void put(Image i, int x) { i[x][idy] = 0; }")),
              HasSubstr("2:28: to rule out races"));
  EXPECT_EQ(refusal_of(stencil_text("int x = idx + 1; in[x - 1][idy] *= in[idx][idy];")),
            "accepted");
}

TEST(StencilAnalysis, RefusesSureFaults) {
  Givens givens = usual_givens();
  givens.lengths[6] = 5;
  const auto refusal = [&](const std::string& body) {
    return refusal_of(stencil_text(body + " out[idx][idy] = 0;"), givens);
  };
  EXPECT_THAT(refusal("for (int i = 0; i <= 5; i++) sigma += w[i];"),
              HasSubstr("4:39: element 5 is outside 'w', which has 5"));
  EXPECT_THAT(refusal("for (int i = -1; i < 2; i++) sigma += w[i];"),
              HasSubstr("element -1 is outside"));
  EXPECT_THAT(refusal("sigma = w[idx];"), HasSubstr("element 99 is outside"));
  EXPECT_THAT(refusal("if (idx == 7) sigma = w[5];"), HasSubstr("element 5 is outside"));
  EXPECT_THAT(refusal("r = idx / (r - 3);"), HasSubstr("divides an integer by zero"));
  EXPECT_THAT(refusal("for (int i = 0; i < 3;) {}"), HasSubstr("4:1: this loop never ends"));
  EXPECT_THAT(refusal("for (uint i = 3; i >= 0; i--) {}"), HasSubstr("this loop never ends"));
  EXPECT_EQ(refusal("if (idx < 5) sigma = w[idx]; if (r != 3) r = 1 / (r - 3);"), "accepted");
}

}  // namespace
}  // namespace portune::stencil
