#include <gmock/gmock.h>

#include "core/program/specification.hpp"
#include "core/t1/t1.hpp"
#include "tests/worker/program/script_problem.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ProgramFile : public ::testing::Test {
 protected:
  const ProblemBundle& gather(const std::string& program) {
    problem.rewrite(R"j({"Name": "tile", "Type": "int", "Values": [8]},
                        {"Name": "fast", "Type": "bool", "Values": [true]},
                        {"Name": "text", "Type": "string", "Values": ["a", "b"]})j",
                    program);
    return bundle = t1::gather(problem.stored().problem(), {});
  }

  ProblemDescription describe(const std::string& program) {
    return t1::load(gather(program)).description;
  }

  std::string refusal(const std::string& program) {
    try {
      gather(program);
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  }

  ScriptProblem problem{"", 1};
  ProblemBundle bundle;
};

TEST_F(ProgramFile, FillsPlaceholdersOnceAndLeavesAllElse) {
  problem.folder().write("a.c",
                         "\xEF\xBB\xBF@{tile * n} @{fast} {{0}} ${x}\r\n@@{tile} @{'}' + text}@");
  const Values values = {std::int64_t{8}, true, std::string("@{tile}")};
  const program::Recipe recipe = program::load(gather(R"j("Templates": ["a.c"],
      "Run": ["sh", {"If": "fast", "Words": ["-x", 3]}, {"If": "tile > 8", "Words": "-y"}])j"))
                                     .recipe;
  EXPECT_EQ(recipe.build_for(values).sources.at("a.c"), "32 1 {{0}} ${x}\n@{tile} }@{tile}@");
  EXPECT_THAT(recipe.run_for(values).words, ElementsAre("sh", "-x", "3"));
}

TEST_F(ProgramFile, BindsAtLaunchWhatNoBuildMentions) {
  const ProblemDescription description = describe(R"j("Build": ["sh", {"If": "fast", "Words": []}],
      "BuildEnvironment": {"T": "@{tile}"}, "Run": ["sh"], "Environment": {"T": "@{text}"})j");
  EXPECT_EQ(description.space.parameters[0].binding, Binding::build);
  EXPECT_EQ(description.space.parameters[2].binding, Binding::launch);
  EXPECT_THAT(description.notes, ElementsAre());
  EXPECT_THAT(describe(R"("Run": ["sh"])").notes, ElementsAre(HasSubstr("@{text}")));
}

TEST_F(ProgramFile, ChangesIdentityWithAnyFileOrTool) {
  const std::vector<std::string> names = {"template", "file", "right", "tool"};
  for (const std::string& name : names) {
    std::filesystem::permissions(problem.folder().write(name, "1"),
                                 std::filesystem::perms::owner_all);
  }
  const std::string program = fmt::format(
      R"("Templates": ["template"], "Files": ["file"], "Check": {{"Reference": "right"}},
         "Run": ["{}"])",
      (problem.folder() / "tool").string());
  for (const std::string& name : names) {
    const Identity before = describe(program).identity;
    EXPECT_EQ(describe(program).identity, before);
    problem.folder().write(name, "2");
    EXPECT_NE(describe(program).identity, before) << name;
  }
}

TEST_F(ProgramFile, NamesThePlaceAndTheCauseOfAMistake) {
  problem.folder().write("typo.c", "\n\n@{tiel}");
  problem.folder().write("open.c", "@{tile");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {R"("Templates": ["typo.c"])", "typo.c: line 3: "},
      {R"("Templates": ["open.c"])", "open.c: line 1: '@{' is never closed"},
      {R"("Templates": ["none.c"])", "Program.Templates[0]: there is no file"},
      {R"("Files": ["run.sh", "./run.sh"])", "Program.Files[1]: another file is already called"},
      {R"("Files": [{"File": "run.sh", "As": "../x"}])",
       "Program.Files[0].As: expected a relative"},
      {R"("Build": "cc a.c")", "Program.Build: no shell reads a command"},
      {R"("Build": [["no-such-cc"]])", "Program.Build[0][0]: there is no program 'no-such-cc'"},
      {R"("Enviroment": {})", "did you mean 'Environment'?"},
      {R"("Time": {"Pattern": "time", "Unit": "s"})", "Program.Time.Pattern: it has 0 groups"},
      {R"("Time": {"Pattern": "(", "Unit": "s"})", "is no regular expression"},
      {R"j("Counters": {"Name": "time_ms", "Pattern": "(.)"})j", "Program.Counters.Name: "},
      {R"("Files": "run.sh", "Check": {"Output": "run.sh"})", "one of the problem's own files"},
      {R"("Check": {"Output": "/etc/hosts"})", "Program.Check.Output: expected stdout"},
      {R"("Reference": {"Run": ["sh", "@{tile}"]})", "Program.Reference.Run[1]: "},
  };
  for (const auto& [keys, message] : mistakes) {
    EXPECT_THAT(refusal(R"("Run": ["sh"], )" + keys), HasSubstr(message));
  }
}

TEST(OutputPattern, FindsEveryMatchButOneThatMayBeCutShort) {
  const auto groups = [](const std::string& json, const std::string& text) {
    std::vector<std::string> found;
    for (const auto& match : program::Pattern(t1::Node::parse(json, "")).matches_in(text)) {
      found.emplace_back(match.first_group);
    }
    return found;
  };
  EXPECT_THAT(groups(R"j("^times? (\\d+)$")j", "time 1\r\n time 2\ntimes 3"),
              ElementsAre("1", "3"));
  EXPECT_THAT(groups(R"j("a=(.)|b")j", "b a=1"), ElementsAre("", "1"));
  EXPECT_THAT(groups(R"j("t(\\d+)")j", "t1 t" + std::string(1'000'000, '2')), ElementsAre("1"));
}

}  // namespace
}  // namespace portune::testing
