// Random stencils that are hard on the analysis: they wrap, mix types, alias and jump.
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "core/support/dice.hpp"
#include "tests/stencil/stencil_texts.hpp"
#include "tests/stencil/witness.hpp"

namespace portune::stencil {
namespace {

/// `@` and a letter stand for any entry of that letter's list. Once the nesting is used up, only
/// for one that holds no statement, expression or condition.
const std::map<char, std::vector<std::string>> hostile_grammar{
    {'T',
     {"int", "int", "int", "uint", "long", "ulong", "uchar", "char", "short", "float", "float",
      "double"}},
    {'V', {"a", "b", "c", "x", "x"}},
    {'I', {"i", "j"}},
    {'N', {"0", "1", "1", "2", "3", "4", "-1", "-2", "r"}},
    {'L',
     {"@N", "@N", "@N", "@V", "@V", "@V", "@I", "@I", "idx", "idx", "idy", "width", "sigma",
      "flow[idx][idy]", "w[0]", "@H"}},
    {'H',
     {"0.5f", "-1e-20f", "0.1", "255", "3u", "INT_MAX", "INT_MIN", "UINT_MAX", "(1L << 53)",
      "LONG_MAX", "16777216.f", "300"}},
    {'O', {"+", "+", "+", "-", "-", "*", "/"}},
    {'B', {"%", "&", "|", "^", "<<", ">>"}},
    {'R', {"<", "<=", ">", ">=", "==", "!="}},
    {'F', {"floor", "ceil", "round", "rint", "trunc", "abs", "abs", "sqrt", "sin", "sign", "-"}},
    {'E',
     {"@L",
      "@L",
      "@L",
      "(idx @O @L)",
      "(@E @O @E)",
      "(@E @O @E)",
      "((int)@E @B (int)@L)",
      "((uint)@E @B (int)@N)",
      "(@T)@E",
      "@F(@E)",
      "min(@E, @E)",
      "max(@E, @E)",
      "clamp(@E, @N, @L)",
      "(@C ? @E : @E)",
      "(@C)",
      "~(long)@E",
      "(@E / 2 * 2)",
      "t[(int)@E & 3]",
      "table[(int)@E % 5 * (idx > 0)]",
      "pick(@E, @E)",
      "total(t, @L)"}},
    {'C',
     {"@V @R @L", "@V @R @L", "@E @R @E", "@V + @N @R @L", "@L - @V @R @L", "abs(@V) @R @L", "@E",
      "!(@C)", "(@C && @C)", "(@C || @C)"}},
    {'J', {"", "", "", "if (@C) break;", "if (@C) continue;", "if (@C) return;"}},
    {'S',
     {"@V = @E;", "@V = @E;", "@V @O= @E;", "@V++;", "t[(int)@L & 3] = @E;",
      "bump(&t[1], t + ((int)@L & 1));", "out[idx][idy] = in[(int)@E][idy];",
      "out[idx][idy] = in[(int)@V][idy + (int)@L];", "if (@C) @V = @L;",
      "if (@C) { @S @S } else { @S }", "if (@C) { @S return; }",
      "for (int i = @N; i < @N + 3; i++) { @S @J @S }",
      "for (j = idx - @N; j <= idx + 2; j += 2) { @S @J }",
      "for (@T j = @L; j @R @L; j -= @N) { @J @S }", "for (int j = i; j < i + 300; j++) { @S @J }",
      "while (@C) { @V @O= @N; @S @J }", "do { @S @J @V--; } while (@C);",
      "switch ((int)@E) { case 0: @S case 1: @S break; default: @S }",
      "switch ((int)@V) { case -1: @S break; case 2: @S }"}}};

std::string expanded(std::string_view pattern, int nesting, Dice& dice) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '@') {
      text += pattern[i];
      continue;
    }
    const std::vector<std::string>& choices = hostile_grammar.at(pattern[++i]);
    const auto recurs = [&](const std::string& choice) {
      return choice.find({'@', pattern[i]}) != std::string::npos;
    };
    std::string choice;
    do {
      choice = choices[dice.below(choices.size())];
    } while (nesting <= 0 &&
             (recurs(choice) || (pattern[i] == 'E' && choice.find("@C") != std::string::npos)));
    text += expanded(choice, nesting - 1, dice);
  }
  return text;
}

std::string hostile_stencil(Dice& dice) {
  return testing::stencil_text(
      expanded("int i = 0, j = 1, t[4] = {idx, r};\n@T a = @N; @T b = flow[idx][idy]; @T c = w[0]; "
               "@T x = idx + @N;\n"
               "@S\n@S\n@S\n@S\nout[idx][idy] = in[(int)x][idy] + a + b + c + i + j + t[1];",
               3, dice),
      expanded("const int table[] = {-2, 0, 3, 1, 1};"
               "@T pick(@T p, @T q) { for (int k = 0; k < 3; k++) if (p + k @R q) return p + k; "
               "return q; }"
               "int total(const int* p, int n) { int s = 0; for (int k = n; k < n + 2; k++) s += "
               "p[k & 3]; return s; }"
               "void bump(int* p, int* q) { *p += 1; *q *= 2; }",
               1, dice));
}

TEST(StencilSoundness, EveryFactHoldsWhenPixelsRun) {
  const std::vector<Givens> all_givens{
      {.values = {{7, 2}, {8, 1.5}, {9, 20}}, .extent = {{20, 7, 1}}},
      {.values = {{7, -1}, {9, 1}}, .extent = {{1, 2, 1}}},
      {.values = {{7, 3}, {9, 1 << 25}}, .extent = {{1 << 25, 3, 1}}},
      {}};
  constexpr std::uint64_t stencils = 400;
  std::uint64_t checked = 0;
  for (std::uint64_t seed = 0; seed < stencils; ++seed) {
    Dice dice(seed);
    const std::string text = hostile_stencil(dice);
    const Givens& givens = all_givens[seed % all_givens.size()];
    try {
      const Stencil stencil = parse_stencil("s.imcl", text);
      const std::optional<std::string> fault =
          testing::find_false_fact(stencil, givens, analyse(stencil, givens), seed);
      ASSERT_FALSE(fault) << "seed " << seed << ": " << *fault << "\n" << text;
      ++checked;
    } catch (const InputError&) {
      // Some divide by zero, or loop for ever.
    }
  }
  EXPECT_GT(checked, stencils * 3 / 4);
}

TEST(StencilSoundness, TheWitnessFindsAFalseFact) {
  const Stencil stencil =
      parse_stencil("s.imcl", testing::stencil_text("out[idx][idy] = in[idx + 2][idy];"));
  Analysis analysis = analyse(stencil);
  analysis.arguments[0].footprint[0] = Range{0, 1};
  EXPECT_TRUE(testing::find_false_fact(stencil, {}, analysis, 1));
}

}  // namespace
}  // namespace portune::stencil
