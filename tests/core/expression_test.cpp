#include "core/expression/expression.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "core/value.hpp"

namespace portune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Cases = std::vector<std::pair<std::string, std::string>>;

Expression parse(const std::string& text) {
  return {text,
          {.variables = {"seven", "minus_two", "half", "word"},
           .constants = {{"width", 640}, {"seven", 0}},
           .lists = {{"sizes", {4, 8, 16}}}}};
}

Values arguments() { return {7, -2, 0.5, "row"}; }

/// Each result is written as Python prints it, which shows its type too.
void expect_results(const Cases& cases) {
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(to_text(parse(text).evaluate(arguments())), expected) << text;
  }
}

void expect_errors(const Cases& cases) {
  for (const auto& one : cases) {
    EXPECT_THAT([&] { return parse(one.first).evaluate(arguments()); },
                ThrowsMessage<ExpressionError>(HasSubstr(one.second)))
        << one.first.substr(0, 80);
  }
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) {
    result += text;
  }
  return result;
}

TEST(Expression, TakesAnyTextInBackticksForAName) {
  const Scope scope{.variables = {"not", "(", "for"}};
  EXPECT_EQ(
      Expression("sum(`in` * `not` for `in` in [`(`, `for`])", scope).evaluate(Values{2, 3, 4}),
      Value(14));
  expect_errors({{"seven `+` 1", "expected an operator, found '+'"},
                 {"seven `` and 0", "expected an operator, found ''"},
                 {"seven `and` 0", "expected an operator"}});
}

TEST(Expression, ReadsLiterals) {
  expect_results({{"1_000", "1000"},
                  {"0x_fF", "255"},
                  {"0b101 + 0o17", "20"},
                  {"0xe+1", "15"},
                  {".5 + 2.", "2.5"},
                  {"1e3", "1000.0"},
                  {"25E-1", "2.5"},
                  {"True", "True"},
                  {R"("it's" + '\'')", "it's'"},
                  {" 1 +\n 2 ", "3"}});
}

TEST(Expression, DividesAsPythonDoes) {
  expect_results({{"seven / 7", "1.0"},
                  {"seven // minus_two", "-4"},
                  {"seven % minus_two", "-1"},
                  {"-seven % 2", "1"},
                  {"-7.5 // 2", "-4.0"},
                  {"-7.5 % 2", "0.5"},
                  {"1 // 0.1", "9.0"},
                  {"32 % (64 / 8)", "0.0"},
                  {"(-2) ** 63 % -1", "0"}});
}

TEST(Expression, BindsOperatorsAsPythonDoes) {
  expect_results({{"-2 ** 2", "-4"},
                  {"2 ** 3 ** 2", "512"},
                  {"2 ** -1 * 4", "2.0"},
                  {"10 - 3 - 2", "5"},
                  {"1 << 2 + 1", "8"},
                  {"seven & 3 == 3", "True"},
                  {"1 | 6 ^ 3 & 2", "5"},
                  {"not seven == 8", "True"},
                  {"~seven >> 1", "-4"},
                  {"1 if 0 else 2 if 0 else 3", "3"},
                  {"1 or 0 and 0", "1"}});
}

TEST(Expression, ComparesInChainsAndAcrossTypes) {
  expect_results({{"1 < seven <= 7", "True"},
                  {"9 > seven > 1", "True"},
                  {"(9 > seven) > 1", "False"},
                  {"1 == 1.0 == True", "True"},
                  {"2**53 + 1 == 2.0**53", "False"},
                  {"word == 3", "False"},
                  {"word < 'rows'", "True"},
                  {"[1, 2] < [1, 3]", "True"},
                  {"[1] == (1,)", "False"},
                  {"8.0 in sizes", "True"},
                  {"'ow' not in word", "False"}});
}

TEST(Expression, ShortCircuitsAndReturnsAnOperand) {
  expect_results({{"0 or word", "row"},
                  {"half and minus_two", "-2"},
                  {"0 and 1 / 0", "0"},
                  {"seven or 1 + 'a'", "7"},
                  {"1 / 0 if '' else 2", "2"},
                  {"seven < 1 < 1 / 0", "False"},
                  {"True + True", "2"},
                  {"True & True", "True"}});
}

TEST(Expression, CallsFunctions) {
  expect_results({{"max(sizes) * sizes[-3]", "64"},
                  {"min(seven, half, 3)", "0.5"},
                  {"max(1, 2, 3, 4, 5, 6, 7, 8, seven + 2)", "9"},
                  {"abs(minus_two)", "2"},
                  {"len(word) + len(sizes)", "6"},
                  {"int(-2.9)", "-2"},
                  {"int('12')", "12"},
                  {"float(seven)", "7.0"},
                  {"round(2.5) + round(3.5)", "6"},
                  {"round(2.675, 2)", "2.67"},
                  {"sum(i * i for i in range(4))", "14"},
                  {"pow(2, seven)", "128"},
                  {"all(sizes) and not any([])", "True"},
                  {"'float' + str(4)", "float4"},
                  {"math.ceil(width / seven)", "92"},
                  {"math.log2(8) + math.sqrt(4)", "5.0"},
                  {"math.gcd(12, -18)", "6"}});
}

TEST(Expression, BuildsLists) {
  const auto list = [](const std::string& text) { return parse(text).evaluate_list(arguments()); };
  EXPECT_EQ(list("[1, 2] + list(range(32, 64 + 1, 32))"), (Values{1, 2, 32, 64}));
  EXPECT_EQ(list("range(seven, 0, -3)"), (Values{7, 4, 1}));
  EXPECT_EQ(list("[2**i for i in range(6) if i % 2]"), (Values{2, 8, 32}));
  EXPECT_EQ(list("[seven for seven in [seven, 1]]"), (Values{7, 1}));
  EXPECT_EQ(list("[sum([i * j for j in range(i)]) for i in (2, 3)]"), (Values{2, 9}));
  EXPECT_EQ(list("'a', half,"), (Values{"a", 0.5}));
  EXPECT_EQ(list("[True] * 2"), (Values{true, true}));
  EXPECT_THAT([&] { return list("[[1]]"); },
              ThrowsMessage<ExpressionError>(HasSubstr("single value")));
  EXPECT_THAT([&] { return list("word"); },
              ThrowsMessage<ExpressionError>(HasSubstr("expected a list")));
}

TEST(Expression, ListsTheVariablesThatItReads) {
  const Expression expression = parse("half * width + sum([word for word in [half, seven]])");
  const auto used = expression.variables_used();
  EXPECT_THAT(std::vector(used.begin(), used.end()), ElementsAre(0, 2));
  EXPECT_THROW(std::ignore = expression.evaluate(), std::invalid_argument);
}

TEST(Expression, NamesTheColumnAndTheCause) {
  expect_errors(
      {{"1 + widht", "\"1 + widht\", column 5: unknown name 'widht'; did you mean 'width'?"},
       {"true", "did you mean 'True'?"},
       {"ceil(half)", "did you mean 'math.ceil'?"},
       {"half && 1", "column 6: expected an operator, found '&&'; did you mean 'and'?"},
       {"1 + seven % (seven - 7)", "column 11: division by zero"},
       {"word - 1", "column 6: '-' does not apply to str and int"},
       {"sizes[3]", "column 6: index 3 is out of range"},
       {"abs(1, 2)", "abs() takes at most 1 argument, not 2"},
       {"math.sqrt(-1)", "not defined for -1"},
       {"(1 + 2", "column 7: expected ')', found the end"},
       {"", "expected a value"},
       {"'open", "not closed"},
       {"012", "not a number"},
       {"1__0", "not a number"},
       {"[i for i in sizes for j in sizes]", "only one 'for'"},
       {"sizes", "expected a single value"}});
}

TEST(Expression, RefusesIntegersPastSixtyFourBits) {
  EXPECT_EQ(parse("2**62 - 1 + 2**62").evaluate(), Value(std::numeric_limits<std::int64_t>::max()));
  for (const char* text : {"2**63", "2**62 * 2", "2**62 + 2**62", "(-2)**63 - 1", "-(-2)**63",
                           "(-2)**63 // -1", "abs((-2)**63)", "1 << 63", "1 << 500", "int(1e19)",
                           "9223372036854775808", "9**9**9", "10.0 ** 400"}) {
    expect_errors({{text, "overflow"}});
  }
}

TEST(Expression, RefusesWhatIsPastItsLimits) {
  expect_errors({{repeated(" ", 1'000'001), "limit of 1000000 bytes"},
                 {repeated("(", 5000), "limit of 200 levels"},
                 {repeated("-", 5000) + "1", "limit of 200 levels"},
                 {"seven" + repeated("+1", 5000), "limit of 200 levels"},
                 {"word" + repeated("[0]", 5000), "limit of 200 levels"},
                 {repeated("(0<", 40) + "seven" + repeated("<9)", 40), "nested too deeply"},
                 {"len(range(10**18))", "exceeds the limit of 1000000"},
                 {"len(range((-2)**63, 2**62))", "exceeds the limit of 1000000"},
                 {"len('ab' * 10**9)", "exceeds the limit of 1000000"},
                 {"sum(sum(range(10**5)) * i + sum(range(i)) for i in range(10**5))", "steps"}});
  expect_results({{repeated("0 or ", 5000) + "seven", "7"}, {"[] * 10**18 == []", "True"}});
}

}  // namespace
}  // namespace portune
