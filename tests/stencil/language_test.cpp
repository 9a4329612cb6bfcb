#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/workload/element.hpp"
#include "stencil/language/stencil.hpp"
#include "tests/stencil/stencil_texts.hpp"

namespace portune::stencil {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal_of;
using testing::repeated;
using ::testing::StartsWith;
using testing::stencil_text;

/// The type and value of a constant expression, such as "uint 7".
std::string folded(const std::string& expression, const std::string& before = "") {
  const Stencil stencil = parse_stencil(
      "s.imcl", stencil_text("auto v = " + expression + "; out[idx][idy] = v;", before));
  const Variable& v = stencil.variables.back();
  if (v.storage != Storage::constant) {
    return "not constant";
  }
  return std::visit([&](auto value) { return fmt::format("{} {}", spelling(v.type), value); },
                    v.values[0]);
}

/// What the statements leave in the int `v`, as the analysis works it out.
std::string outcome(const std::string& statements, const std::string& before = "") {
  const Stencil stencil = parse_stencil(
      "s.imcl", stencil_text("int v = 0; " + statements + " flow[idx][idy] = v;", before));
  const Expression& last =
      std::get<Evaluate>(stencil.entry().body.statements.back().node).expression;
  const Range range = analyse(stencil).of(last.operands[1]).range.value();
  return range.low == range.high ? std::to_string(range.low) : "unknown";
}

void expect_refusal(const std::string& text, const std::string& place, const std::string& cause) {
  EXPECT_THAT(refusal_of(text), AllOf(StartsWith("s.imcl:" + place), HasSubstr(cause)))
      << text.substr(0, 400);
}

// The compiler of this test is the judge: C++ converts as C does.
template <class Type>
std::string as_compiled(Type value) {
  const auto matches = [](auto zero) { return std::is_same_v<decltype(zero), Type>; };
  auto type = ElementType::int8;
  while (!with_element_type(type, matches)) {
    type = static_cast<ElementType>(static_cast<int>(type) + 1);
  }
  using Stored = std::conditional_t<std::is_integral_v<Type>, std::int64_t, double>;
  return fmt::format("{} {}", spelling(type), static_cast<Stored>(value));
}

#define EXPECT_AS_COMPILED(...) EXPECT_EQ(folded(#__VA_ARGS__), as_compiled(__VA_ARGS__))

TEST(StencilLanguage, ComputesAndConvertsAsC) {
  // NOLINTBEGIN
  EXPECT_AS_COMPILED(-7 / 2 * 10 + -7 % 3);
  EXPECT_AS_COMPILED((1 << (2 + 3)) | (6 & 3) | (8 ^ 24));
  EXPECT_AS_COMPILED(10 - 4 - 3 + 100 / 10 / 5);
  EXPECT_AS_COMPILED(1U - 2U);
  EXPECT_AS_COMPILED(1U - 2L);
  EXPECT_AS_COMPILED(-8 >> 1UL);
  EXPECT_AS_COMPILED(0xffffffff);
  EXPECT_AS_COMPILED(4294967295);
  EXPECT_AS_COMPILED(0xffffffffffffffff / 3);
  EXPECT_AS_COMPILED(017 + 0b101 + 'a' + '\n');
  EXPECT_AS_COMPILED((unsigned char)200 + (unsigned char)100);
  EXPECT_AS_COMPILED((signed char)200);
  EXPECT_AS_COMPILED(~(unsigned short)1);
  EXPECT_AS_COMPILED((long int)-2.9);
  EXPECT_AS_COMPILED(0.1F + 0.2F);
  EXPECT_AS_COMPILED(0.1F + 0.2);
  EXPECT_AS_COMPILED(1 / 3.F + .5e1F + 0x1.8p1F);
  EXPECT_AS_COMPILED((float)16777217);
  EXPECT_AS_COMPILED(0 ? 1 : 1 ? 2 : 3.F);
  EXPECT_AS_COMPILED(float(3) / static_cast<int>(2.5));
  EXPECT_AS_COMPILED(sizeof(short[3][2]) + sizeof 1.0);
  // NOLINTEND
  EXPECT_EQ(folded("-1 < 1u"), "int 0");
  EXPECT_EQ(folded("1 | 2 == 2 && 1 << 1 + 1 == 4"), "int 1");
  EXPECT_EQ(folded("(bool)0.5f + (bool)256"), "int 2");
  EXPECT_EQ(folded("(uchar)-1.5f"), "uchar 255");
  EXPECT_EQ(folded("INT_MIN / -1"), "int -2147483648");
  EXPECT_EQ(folded("NAN != NAN"), "int 1");
}

TEST(StencilLanguage, KnowsTheLibrariesOfCAndOpenCl) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sqrt(16)", "double 4"},
      {"sqrt(16.f)", "float 4"},
      {"std::sqrtf(16.0)", "float 4"},
      {"native_divide(1, 4)", "float 0.25"},
      {"pow(3.f, 2)", "float 9"},
      {"abs(-3) - 4", "int -1"},
      {"abs(-2.5f)", "float 2.5"},
      {"max(1, 2.5f)", "float 2.5"},
      {"min(-1, 3u)", "uint 3"},
      {"clamp(300, 0, 255)", "int 255"},
      {"clamp(NAN, 0, 1)", "float 0"},
      {"mad(2.f, 3, 1)", "float 7"},
      {"erf(0.0)", "double 0"},
      {"lround(-2.5f)", "long -3"},
      {"select(1, 2, 5)", "int 2"},
      {"abs_diff(INT_MIN, INT_MAX)", "uint 4294967295"},
      {"add_sat((uchar)200, (uchar)100)", "uchar 255"},
      {"rhadd(3, 4)", "int 4"},
      {"clz((uchar)1) + popcount(-1)", "int 39"},
      {"convert_uchar_sat_rte(2.5f)", "uchar 2"},
      {"convert_uchar_sat(-4)", "uchar 0"},
      {"convert_int_sat(1e20f)", "int 2147483647"},
      {"convert_short_sat(NAN)", "short 0"},
      {"convert_int_rtn(-0.5)", "int -1"},
      {"(int)(M_PI_F * 100) + UCHAR_MAX + true", "int 570"}};
  for (const auto& [expression, expected] : cases) {
    EXPECT_EQ(folded(expression), expected) << expression;
  }
}

TEST(StencilLanguage, ExpandsMacrosAsCDoes) {
  EXPECT_EQ(folded("SQ(SQ(R)\n+ 1)", "#define R 2\n#define SQ(x) \\ \n ((x) * (x)) // square"),
            "int 25");
  EXPECT_EQ(folded("A * 2", "#define A 1 + B\n#define B (3)"), "int 7");
  EXPECT_EQ(folded("k", "const int k = 4;\n#define k (k + 1)"), "int 5");
  EXPECT_EQ(folded("CAT(1, 2) + CAT(, 3) + CAT(N, 1)",
                   "#define CAT(a, b) a ## b\n#define N1 5\n#define N 9"),
            "int 20");
  EXPECT_EQ(folded("CALL(max, 1, 2) + G()", "#define CALL(f, ...) f(__VA_ARGS__)\n#define G() 1"),
            "int 3");
  EXPECT_EQ(folded("F(2)(3)", "#define F(a) a * G\n#define G(b) b"), "int 6");
  EXPECT_EQ(folded("V", R"(#include <math.h>
#define A 2
#if defined(B) || A < 2
#error no
#elif defined A && !UNKNOWN && (1 << 40) > 0
#  ifdef B
     it isn't C
#    if 1 / 0
#    endif
#  else
#    define V 1
#  endif
#else
#define V 2
#endif
#undef A
#ifndef A
const int A = 3;
#endif)"),
            "int 1");
}

TEST(StencilLanguage, FlattensInitialisersAsCDoes) {
  const Stencil stencil =
      parse_stencil("s.imcl", stencil_text("out[idx][idy] = t[r][0][1];",
                                           "enum { A, B = 4, C }; typedef short Row[2]; __constant "
                                           "Row t[][2] = {{{1}, {2, 3}}, 4, C, {6}, {7},};"));
  const Variable& table = stencil.variables.back();
  EXPECT_EQ(table.type, ElementType::int16);
  EXPECT_EQ(table.values, (std::vector<Number>{1, 0, 2, 3, 4, 5, 6, 0, 7, 0, 0, 0}));
}

TEST(StencilLanguage, RunsStatementsAsCDoes) {
  EXPECT_EQ(outcome("for (int i = 0, j = 9; i < j; i++, j--) { if (i == 1) continue; v += j; }"),
            "27");
  EXPECT_EQ(outcome("do v += 2; while (v < 0); while (1) { if (++v > 6) break; }"), "7");
  EXPECT_EQ(
      outcome("for (int i = 0; i < 4; i++) switch (i) { case 0: v += 1; case 1: v += 10; break; "
              "default: v += 100; continue; case 3: v += 1000; }"),
      "1121");
  EXPECT_EQ(outcome("uchar c = 250; c += 10; c *= 1.5f; v = c--; v = 10 * v + c;"), "65");
  EXPECT_EQ(outcome("bool b = false; b += 2; b |= 4; v = b;"), "1");
  EXPECT_EQ(
      outcome(
          "int half = 2, kernel[2] = {1, 2}; { int half = 5; v = half; } v += half + kernel[1];"),
      "9");
  EXPECT_EQ(outcome("int n = 3; int a[n]; a[2] = 4; v = a[2] + a[0] + sizeof a / sizeof a[0];"),
            "7");
  EXPECT_EQ(outcome("switch (2) { int t; case 1: t = 1; break; case 2: t = 5; v = t; }"), "5");
  EXPECT_EQ(outcome("do { v++; } while (0); do { if (v) break; v = 9; } while (0);"), "1");
  EXPECT_EQ(outcome("r = 3; r *= 2; v = r;"), "6");
  EXPECT_EQ(outcome("if (v && v++) v = 5; else if (!v || v++) v += 2;"), "2");
}

TEST(StencilLanguage, PassesPointersAndReferences) {
  const std::string helpers = R"(
      void order(int* a, int* b) { if (*a > *b) { int t = *a; *a = *b; *b = t; } }
      void twice(int& a) { a *= 2; }
      int sum(const int* p, int n) { int s = 0; while (n--) s += *p++; return s; }
      int corner(const int m[][2]) { return m[1][1]; }
      int own(int a) { twice(a); return a; })";
  EXPECT_EQ(outcome("int a[3] = {3, 2, 1}; order(&a[0], a + 2); v = 10 * a[0] + a[2];", helpers),
            "13");
  EXPECT_EQ(outcome("int a = 5; v = 1; order(&a, &v); twice(v); v += a;", helpers), "11");
  EXPECT_EQ(outcome("int m[2][2] = {1, 2, 3, 4}; v = 10 * sum(m[1], 2) + corner(m);", helpers),
            "74");
  EXPECT_EQ(
      outcome("int a[2] = {1, 2}; int* p = a; p++; *p = 7; int& q = a[0]; twice(q); v = sum(a, 2);",
              helpers),
      "9");
  EXPECT_EQ(outcome("int a = 4; v = own(a) + a;", helpers), "12");
}

TEST(StencilLanguage, CopiesAHelperForEachImageAndDropsUnusedOnes) {
  const Stencil stencil = parse_stencil("s.imcl", R"(#pragma imcl grid(a)
      float at(Image image, int x);
      __kernel void f(const Image<uchar> a, Image<float>& b, Image<float> c, int unused) {
        c[idx][idy] = at(a, 1) + at(b, 1) + at(a, 2) + (0 ? never() : 0);
      }
      float never(void) { return 1; }
      static inline float at(Image image, int x) { return image[idx + x][idy]; })");
  ASSERT_EQ(stencil.functions.size(), 3U);
  EXPECT_EQ(stencil.functions[0].name + stencil.functions[1].name + stencil.entry().name, "atatf");
  std::string sets;
  for (const StencilArgument& argument : stencil.arguments) {
    sets += fmt::format("{}{} ", argument.read ? "r" : "", argument.written ? "w" : "");
  }
  EXPECT_EQ(sets, "r r w  ");
}

TEST(StencilLanguage, ReadsEveryDirective) {
  const Stencil stencil = parse_stencil("s.imcl", R"(
      #define SIDE 64
      typedef unsigned short Depth;
      #pragma clite grid_size(SIDE, 2 * SIDE, 3)
      #pragma imcl pixel(a : unsigned char, b:Depth) boundary_cond(a:clamped,b:constant)
      #pragma imcl local_mem(a)
      #pragma imcl image_mem(a, b)
      #pragma imcl constant_mem(mask)
      void f(Image a, Image<Pixel> b, Image<Pixel> c, int mask[5][5], unsigned char* levels) {
        #pragma imcl constant_mem_cand(levels)
        #pragma unroll
        for (Pixel i = 0; i < 2; i++) c[idx][idy][idz] += a[idx][idy][idz];
      })");
  EXPECT_THAT(stencil.warnings, ElementsAre());
  EXPECT_EQ(stencil.dimensions, 3);
  EXPECT_THAT(stencil.grid_size.value(), ElementsAre(64, 128, 3));
  std::vector<std::string> arguments;
  for (const StencilArgument& argument : stencil.arguments) {
    const Variable& variable = stencil.variable(argument);
    const MemoryDirectives& memory = argument.memory;
    arguments.push_back(fmt::format("{} {} {:d} {:d}{:d}{:d}{:d}", spelling(variable.type),
                                    variable.length.value_or(0),
                                    argument.boundary == Boundary::clamped, memory.local,
                                    memory.image, memory.constant, memory.constant_candidate));
  }
  EXPECT_THAT(arguments, ElementsAre("uchar 0 1 1100", "ushort 0 0 0100", "float 0 0 0000",
                                     "int 25 0 0010", "uchar 0 0 0001"));
  EXPECT_TRUE(stencil.arguments[2].read && stencil.arguments[2].written);
}

TEST(StencilLanguage, WarnsOfWhatItIgnores) {
  const Stencil stencil = parse_stencil(
      "s.imcl",
      stencil_text(
          "out[idx][idy] = g(r); r == 1;",
          "#pragma imlc boundary_cond(in:clamped)\n#pragma imcl grid_size(8, 8) local_mem(w)\n"
          "int g(int a) { if (a) return 1; } int h() { return undeclared; }"));
  EXPECT_THAT(stencil.warnings,
              ElementsAre(HasSubstr("2:9: this pragma is ignored"), HasSubstr("may reach its end"),
                          HasSubstr("no effect"), HasSubstr("never calls 'h'"),
                          HasSubstr("ignored for 'w'"), HasSubstr("grid_size is ignored")));
  EXPECT_FALSE(stencil.grid_size);
}

TEST(StencilLanguage, WarnsOnceWherePixelIsNarrowerThanAnImage) {
  const auto warnings = [](const std::string& type, const std::string& before) {
    return parse_stencil("s.imcl",
                         fmt::format("{}\n#pragma imcl grid(a) pixel(a:{})\n"
                                     "void f(Image<Pixel> a) {{\n"
                                     "Pixel v; v = a[idx][idy]; a[idx][idy] = (Pixel)v; }}",
                                     before, type))
        .warnings;
  };
  EXPECT_THAT(warnings("double", ""), ElementsAre(HasSubstr("4:7: 'Pixel' is a float here")));
  EXPECT_THAT(warnings("int", ""), ElementsAre(HasSubstr("every int of 'a'")));
  EXPECT_THAT(warnings("ushort", ""), ElementsAre());
  EXPECT_THAT(warnings("double", "typedef double Pixel;"), ElementsAre());
  EXPECT_THAT(warnings("double", "using Pixel = double;"), ElementsAre());
}

TEST(StencilLanguage, ShowsThePlaceTheLineAndTheCause) {
  const std::string expected =
      "s.imcl:4:18: 'sigam' is not declared; did you mean 'sigma'?\n"
      "  \tout[idx][idy] = sigam;\n  \t                ^";
  const std::string clean = stencil_text("\tout[idx][idy] = sigam;", "/* caf\xc3\xa9 */");
  EXPECT_EQ(refusal_of(clean), expected);
  std::string saved = "\xef\xbb\xbf";
  for (const char c : clean.substr(0, clean.size() - 1)) {
    saved += c == '\n' ? "\r\n" : std::string(1, c);
  }
  EXPECT_EQ(refusal_of(saved), expected);
  EXPECT_EQ(folded("1\xc2\xa0+ 2"), "int 3");
}

TEST(StencilLanguage, RefusesFaultyStatements) {
  const std::vector<std::array<std::string, 3>> cases{
      {"float a = 1\nfloat b;", "4:12", "expected ';' after '1'"},
      {"float a = (1 + ;", "4:16", "expected an expression, found ';'"},
      {"flaot a;", "4:1", "did you mean 'float'?"},
      {"float4 a;", "4:1", "no vector types"},
      {"unsigned float a;", "4:1", "form no type"},
      {"struct P { int x; };", "4:1", "no structures"},
      {"goto end;", "4:1", "no 'goto'"},
      {"printf(\"%d\", idx);", "4:8", "no strings"},
      {"int a = 1 \xe2\x80\x93 2;", "4:11", "not plain ASCII"},
      {"int a = 09;", "4:9", "not a number"},
      {"float a = 1e39f;", "4:11", "out of range"},
      {"/* open", "4:1", "never closed"},
      {"int a; float a;", "4:14", "already declared"},
      {"{ int a; } a = 1;", "4:12", "not declared"},
      {"const int a = 1; a++;", "4:18", "const"},
      {"idx = 1;", "4:1", "position"},
      {"r + 1 = 1;", "4:3", "can be assigned"},
      {"float a = sigma % 2;", "4:17", "use fmod"},
      {"float a = in[sigma][idy];", "4:14", "must be an integer"},
      {"float a = in[idx];", "4:11", "two or three indices"},
      {"float a = in(idx, idy);", "4:11", "in[idx][idy]"},
      {"float a = in[idx][idy] + idz;", "4:26", "grid of 3 dimensions"},
      {"float a = w;", "4:11", "1 more index"},
      {"float a = w[0][0];", "4:11", "no more dimensions"},
      {"float a = r[0];", "4:11", "not an array"},
      {"float a = sqr(2);", "4:11", "did you mean 'sqrt'?"},
      {"float a = edge(in, &r);", "4:11", "unknown function 'edge'"},
      {"float a = sqrt(in);", "4:16", "is an image"},
      {"float a = pow(2);", "4:11", "takes 2 argument(s), not 1"},
      {"int a = get_global_id(0);", "4:9", "idx, idy"},
      {"float a[r];", "4:9", "constant integer"},
      {"float a[0];", "4:9", "cannot have 0"},
      {"float a[2] = {1, 2, 3};", "4:21", "more values"},
      {"int a[2]; a[r] = r++;", "4:16", "no defined order"},
      {"break;", "4:1", "outside any loop"},
      {"switch (r) { case 1: continue; }", "4:22", "outside any loop"},
      {"switch (r) { case 1: case 1: ; }", "4:22", "already has this case"},
      {"switch (sigma) {}", "4:9", "needs an integer"},
      {"return 1;", "4:1", "is void"},
      {"float a = in[idx][idy];", "3:6", "writes no image"},
      {"w[idx] = 1;", "4:1", "would race"},
      {"float* p = w + 1; *p = 1;", "4:19", "would race"},
      {"static int n = 0; n++;", "4:12", "would race"}};
  for (const auto& [body, place, cause] : cases) {
    expect_refusal(stencil_text(body), place + ": ", cause);
  }
}

TEST(StencilLanguage, RefusesFaultyHelpersAndDirectives) {
  const std::vector<std::array<std::string, 3>> cases{
      {"int g(Image i) { return g(i); }", "2:25", "calls itself"},
      {"int g(Image i) { }", "2:5", "never returns"},
      {"void g(Image i) { }", "4:17", "returns no value"},
      {"int g() { return 1; }", "4:17", "takes 0 argument(s)"},
      {"int g(Image<int> i) { return 1; }", "4:19", "Image<float>"},
      {"int g(const Image i) { return i[idx][idy] = 1; }", "2:31", "const"},
      {"int n; int g(Image i) { return n++; }", "2:32", "would race"},
      {"int g(Image i) { return r; }", "2:25", "not declared"},
      {"void other(Image i) { }", "3:6", "one stencil"},
      {"#if 1", "2:2", "no #endif"},
      {"#else", "2:2", "belongs to no #if"},
      {"#include \"mine.h\"", "2:2", "one file"},
      {"#define g(a, b) a", "4:17", "takes 2 argument(s), not 1"},
      {"#pragma imcl grid(out", "2:22", "expected ')'"}};
  for (const auto& [before, place, cause] : cases) {
    expect_refusal(stencil_text("out[idx][idy] = g(in);", before), place + ": ", cause);
  }
  const std::vector<std::array<std::string, 3>> directives{
      {"boundry_cond(in:clamped)", "2:14", "did you mean 'boundary_cond'?"},
      {"boundary_cond(in:mirror)", "2:31", "'clamped' or 'constant'"},
      {"boundary_cond(in)", "2:28", "in:clamped"},
      {"boundary_cond(in:clamped, in:constant)", "2:40", "another boundary"},
      {"grid(ouy)", "2:19", "did you mean 'out'?"},
      {"grid(w)", "2:19", "not an image"},
      {"grid()", "2:18", "empty item"},
      {"grid_size(0, 4)", "2:24", "from 1 to"},
      {"grid_size(4, 4, 4)", "2:14", "grid of 3 dimensions"},
      {"local_mem(out)", "2:24", "is written"},
      {"image_mem(in) constant_mem(in)", "2:41", "both"},
      {"pixel(in:int)", "2:20", "already has the type float"}};
  for (const auto& [directive, place, cause] : directives) {
    expect_refusal(stencil_text("out[idx][idy] = 0;", "#pragma imcl " + directive), place + ": ",
                   cause);
  }
  expect_refusal("void f(Image o) { o[idx][idy] = 0; }", "1:6: ", "grid(o)");
  expect_refusal("", "1:1: ", "expected a function");
}

TEST(StencilLanguage, RefusesWhatIsPastItsLimits) {
  for (const std::string& body :
       {"int a = " + repeated("(", 2000), "int a = " + repeated("- ", 2000), repeated("{", 2000),
        repeated("if (r) ", 2000), "int a[1] = " + repeated("{", 2000), repeated("Image<", 2000),
        "r" + repeated(" + r", 2000) + ";", "w" + repeated("[0]", 2000) + ";",
        repeated("r ? r : ", 2000), repeated("r = ", 2000),
        "r = r" + repeated(" < sigma", 600) + ";"}) {
    expect_refusal(stencil_text(body), "4:", "levels deep");
  }
  std::string macros = "#define M0 1\n";
  std::string doubling = "int g0() { return idx; }";
  std::string chain = doubling;
  for (int i = 1; i <= 100; ++i) {
    macros += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
    doubling += fmt::format("int g{0}() {{ return g{1}() + g{1}(); }}", i, i - 1);
    chain += fmt::format("int g{}() {{ return g{}(); }}", i, i - 1);
  }
  expect_refusal(stencil_text("M100", macros), "", "macros expand to more than");
  expect_refusal(stencil_text(repeated("F(", 300) + repeated(")", 300), "#define F(x) x"),
                 "4:", "levels deep");
  expect_refusal(stencil_text("g50();", doubling), "2:", "too large");
  expect_refusal(stencil_text("g100();", chain), "2:", "levels deep");
  expect_refusal(stencil_text("float a[1000][1000];"), "4:7", "more than 65536 elements");
  expect_refusal(stencil_text("float a[1L << 40][1L << 40];"), "4:7", "elements");
  expect_refusal(stencil_text(std::string(300, 'a')), "4:1", "longer than");
  expect_refusal(std::string(2'000'000, ' '), " ", "at most 1048576 bytes");
  EXPECT_EQ(refusal_of(stencil_text("out[idx][idy] = 0" + repeated(" + in[idx][idy]", 961) + ";")),
            "accepted");
}

}  // namespace
}  // namespace portune::stencil
