// What holds for all commands: docs/commands.md.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/support/text.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Words listed_commands() {
  std::string help = run_portune({"--help"}).out;
  help.resize(help.find("Example:"));
  Words names;
  for (const std::string_view line : split(help, '\n')) {
    if (line.starts_with("  ")) {
      names.emplace_back(split(line.substr(2), ' ').front());
    }
  }
  return names;
}

/// Each flag's placeholder and help on one line, without what is said for this command only.
std::map<std::string, std::string> flags_in_help(const std::string& help) {
  std::map<std::string, std::string> flags;
  std::string* entry = nullptr;
  for (const std::string_view line : split(help, '\n')) {
    if (line.starts_with("  -")) {
      entry = &flags[std::string(split(line.substr(2), ' ').front())];
    } else if (!line.starts_with("   ")) {
      entry = nullptr;
    }
    for (const std::string_view word : split(line, ' ')) {
      if (entry != nullptr && !word.empty()) {
        entry->append(word).push_back(' ');
      }
    }
  }
  for (auto& [flag, text] : flags) {
    text.resize(std::min({text.find(" ("), text.find(". Needs"), text.size() - 1}));
  }
  return flags;
}

TEST(EveryCommand, HasAnExampleAndSharesTheMeaningOfItsFlags) {
  const std::string page = read_file(source_path("docs/commands.md"));
  const Words commands = listed_commands();
  ASSERT_THAT(commands, ::testing::IsSupersetOf({"devices", "tune", "run"}));
  std::map<std::string, std::string> first_help;
  for (const std::string& command : commands) {
    SCOPED_TRACE(command);
    const Finished help = run_portune({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out.substr(help.out.find("Example:")), HasSubstr("portune " + command));
    EXPECT_THAT(page, HasSubstr("| `" + command));

    std::map<std::string, std::string> flags = flags_in_help(help.out);
    EXPECT_EQ(flags.contains("--json"), command != "report");
    // Their placeholders say what kind of file.
    flags.erase("-o,--output");
    flags.erase("-h,--help");
    for (const auto& [flag, text] : flags) {
      if (const auto [first, is_new] = first_help.emplace(flag, text); !is_new) {
        EXPECT_EQ(text, first->second);
        EXPECT_THAT(page, HasSubstr("`" + flag));
      }
    }
  }
}

TEST(EveryCommand, RefusesAnUnknownFlagAndPointsToItsHelp) {
  for (const std::string& command : listed_commands()) {
    const Finished finished = run_portune({command, "--hlep"});
    EXPECT_EQ(finished.status, 2);
    EXPECT_EQ(finished.out, "");
    EXPECT_EQ(finished.err,
              fmt::format("portune: {0} has no flag '--hlep'; did you mean '--help'?\n"
                          "See `portune {0} --help`.\n",
                          command));
  }
}

TEST(EveryCommand, IsRefusedOnceHoweverManyRanksThereAre) {
  const Finished finished = Tuning().tune({"--budget", "many"}, mpirun(3));
  EXPECT_NE(finished.status, 0);
  const std::size_t place = finished.err.find("'many' is not a whole number from 1 up");
  EXPECT_NE(place, std::string::npos) << finished.err;
  EXPECT_EQ(place, finished.err.rfind("'many'"));
}

class UsersFolder : public ::testing::Test {
 protected:
  UsersFolder() {
    m_tuning.folder().write("kernel.cl", "");
    m_tuning.folder().write("nights/old.csv", "");
    m_tuning.folder().write("table.csv", "tile,time_ms\n1,2\n2,1\n");
    std::filesystem::copy(m_tuning.problem(), m_tuning.folder() / "blur.json");
  }

  Finished type(const std::string& words) {
    const std::vector<std::string_view> pieces = split(words, ' ');
    return run(Words{"env", "-C", m_tuning.folder().path(), build_path("bin/portune")} +
               Words(pieces.begin(), pieces.end()));
  }

 private:
  Tuning m_tuning;
};

TEST_F(UsersFolder, JsonIsAllThatGoesToStandardOutput) {
  for (const std::string words :
       {"space blur.json", "best table.csv", "export table.csv", "import table.csv -o all.h5",
        "replay table.csv", "explain table.csv", "compile stencils/heat --size 64x64"}) {
    const Finished finished = type(words + " --json");
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_TRUE(nlohmann::json::accept(finished.out)) << words;
  }
}

TEST_F(UsersFolder, AMistakeIsToldWithWhatToDoNext) {
  const std::map<std::string, std::string> advice = {
      {"tuen", "did you mean 'tune'?"},
      {"tune", "tune needs PROBLEM, as in:\n  mpirun"},
      {"bench blur.json -o night.h5", "this is not a manifest; give a folder"},
      {"bench rodinia", "bench needs -o NIGHT.h5"},
      {"tune blur.json blur.h5", "to write there, give -o blur.h5"},
      {"tune blur.json --set p=1 q=2", "repeat a flag for each"},
      {"tune blur.json -o", "-o needs a value, as in -o RUN.h5"},
      {"tune blur.json -o --json", "-o needs a value"},
      {"tune blur.json --strategy pso", "nothing like 'pso'; use auto"},
      {"tune blur.json --strategy dual_annealing", "use annealing, the nearest"},
      {"tune blur.json --seed 1 --seed 2", "give it once"},
      {"tune blur.json -o nights", "but a folder; name a file"},
      {"run blur.json --split 1,2 --nodes 2", "--split does not go with --nodes"},
      {"train table.csv -o m.h5 --test table.csv", "--test needs --shapes"},
      {"export table.csv --format heder", "is none of csv, t4, header; did you mean 'header'?"},
      {"export table.csv -o absent/all.csv", "there is no folder absent"},
      {"space kernel.cl", "`portune init kernel.cl`"},
      {"space blur", "did you mean 'blur.json'?"},
      {"space blru.json", "did you mean 'blur.json'?"},
      {"space table.csv", "this is data, not a problem"},
      {"space nights", "this is a folder"},
      {"best blur.json", "this is a problem, not results"},
      {"best tabel.csv", "did you mean 'table.csv'?"},
      {"best nights", "name the files in it"},
      {"best table.csv --objective tile", "'tile' is a parameter"},
      {"tune blur.json --limit p<2", "--limit: 'p' is a parameter"}};
  for (const auto& [words, next_step] : advice) {
    const Finished finished = type(words);
    EXPECT_EQ(finished.status, 2) << words;
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, AllOf(StartsWith("portune: "), HasSubstr(next_step)));
  }
  EXPECT_THAT(type("best table.csv --metric cost=tile --objective cost").out, HasSubstr("tile=1"));
}

TEST_F(UsersFolder, RenamedFlagsKeepTheirOldSpelling) {
  for (const std::string flags :
       {"--as-problem fft --as-device K20 -o new.h5", "--problem fft --device K20 -o old.h5"}) {
    EXPECT_THAT(type("import table.csv " + flags).out, EndsWith(" of fft on K20\n"));
  }
}

TEST_F(UsersFolder, SpaceCountsWhatSetLeaves) {
  EXPECT_EQ(type("space blur.json --set p=1,3").out, "{\"cartesian\": 2, \"valid\": 2}\n");
}

TEST_F(UsersFolder, NumbersStayReadable) {
  EXPECT_THAT(type("best table.csv --limit time_ms<=1e-9").out,
              HasSubstr("(1.000 ms), which misses time_ms<=1e-09\n"));
  EXPECT_THAT(type("best table.csv --metric px/s=1.5e8/time_ms").out,
              HasSubstr("150 million px/s"));
}

TEST(Output, SaysNothingTwiceAndNothingThatHadNoEffect) {
  const Tuning tuning({.parameters = counting_parameter("p", 1) +
                                     R"(, {"Name": "idle", "Type": "int", "Values": [7, 8],
                                           "ActiveWhen": "p > 0"})"});
  const Finished tuned = tuning.tune({"--metric", "rate=1/time_ms", "--objective", "max:rate"});
  EXPECT_THAT(tuned.out, AllOf(HasSubstr("  objective  "), Not(HasSubstr("  measured  "))));

  const Words job = {"run", tuning.problem(), "--tuned", tuning.output(), "--devices", "cpu"};
  EXPECT_THAT(run_portune(job).out, HasSubstr("tuned: p=0\n"));
  EXPECT_EQ(nlohmann::json::parse(run_portune(job + Words{"--json"}).out)["devices"][0]["inactive"],
            nlohmann::json({"idle"}));
}

TEST(Output, NotesTheKeysOfAProblemThatAreIgnored) {
  ProblemSketch sketch{.parameters = counting_parameter("p", 1)};
  sketch.arguments.insert(sketch.arguments.find("\"Size\""), R"("Dataset": "/a", )");
  Tuning tuning(sketch);
  std::string text = read_file(tuning.problem());
  tuning.folder().write(tuning.problem().filename(),
                        text.insert(text.find('{') + 1, R"("Objective": "registers", )"));

  const Finished night = run_portune({"bench", tuning.folder().path(), "-o", tuning.output(),
                                      "--devices", "cpu", "--budget", "1"});
  EXPECT_EQ(night.status, 0) << night.err;
  EXPECT_THAT(night.err, HasSubstr("Arguments[0].Dataset: it is ignored"));
  EXPECT_THAT(night.err, HasSubstr("the file's Objective and Limits are ignored"));
}

}  // namespace
}  // namespace portune::testing
