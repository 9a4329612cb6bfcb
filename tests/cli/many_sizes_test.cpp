// `tune` at many sizes, and `train --shapes` and `predict` on its results.
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

/// Each output depends on the size, so one size's reference cannot pass for another's. `p` is
/// passed at launch. With `p` = 1 it is wrong, though only from 100 elements on.
constexpr const char* counting_kernel = R"(
    __kernel void run(__global int* out, int count, int choice) {
      const int i = get_global_id(0);
      if (i < count) out[i] = (choice == 1 && i == 99 ? 0 : i + count) + 0 * built;
    })";

class ManySizes : public ::testing::Test {
 protected:
  ManySizes() { write_problem("[0]"); }

  void write_problem(const std::string& built_values, const std::string& kernel = counting_kernel) {
    m_folder.write("count.cl", kernel);
    m_folder.write("count.json", R"({
      "Sizes": [{"Name": "n", "Default": 64}],
      "ConfigurationSpace": {
        "TuningParameters": [
          {"Name": "built", "Type": "int", "Values": ")" +
                                     built_values + R"json(", "Default": 0},
          {"Name": "p", "Type": "int", "Values": "list(range(12))", "Default": 0}],
        "Conditions": [{"Expression": "p < n and n != 13"}]},
      "KernelSpecification": {
        "Language": "OpenCL", "KernelName": "run", "KernelFile": "count.cl",
        "GlobalSize": {"X": "n"}, "LocalSize": {"X": 8},
        "Arguments": [
          {"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": "n", "AccessType": "WriteOnly"},
          {"Name": "count", "Type": "int32", "MemoryType": "Scalar", "FillValue": "n"},
          {"Name": "choice", "Type": "int32", "MemoryType": "Scalar", "FillValue": "p"}]}})json");
  }

  [[nodiscard]] std::vector<StoredResult> searched() const { return m_tuning.searched(); }

  [[nodiscard]] nlohmann::json standings() const {
    return nlohmann::json::parse(run_portune({"best", m_tuning.output(), "--json"}).out)
        .at("standings");
  }

  [[nodiscard]] std::vector<int> by_size(const char* pointer) const {
    std::vector<int> numbers;
    for (const nlohmann::json& standing : standings()) {
      numbers.push_back(standing.at(nlohmann::json::json_pointer(pointer)));
    }
    return numbers;
  }

  TemporaryFolder m_folder;
  Tuning m_tuning{m_folder / "count.json"};
};

TEST_F(ManySizes, GivesEachSizeItsOwnReferenceAndWinnerAndResumes) {
  const Words options = {"--size", "5,64,200", "--strategy", "exhaustive"};
  const Finished first = m_tuning.tune(options, mpirun(2));
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.err, Not(HasSubstr("changed since")));
  EXPECT_THAT(by_size("/sizes/n"), ElementsAre(5, 64, 200));
  EXPECT_THAT(by_size("/counts/ok"), ElementsAre(5, 12, 11));
  EXPECT_THAT(by_size("/counts/wrong_result"), ElementsAre(0, 0, 1));

  const std::size_t stored = m_tuning.results().size();
  ASSERT_EQ(m_tuning.tune(options).status, 0);
  ASSERT_EQ(m_tuning.tune({"--size", "64", "--strategy", "exhaustive"}).status, 0);
  EXPECT_THAT(m_tuning.results(), SizeIs(stored));
  EXPECT_THAT(standings(), SizeIs(3));

  const std::string csv = run_portune({"export", m_tuning.output()}).out;
  EXPECT_THAT(csv, ::testing::StartsWith("problem,device,n,built,p,time_ms,"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 1 + 5 + 12 + 12);
  EXPECT_THAT(run_portune({"best", m_tuning.output(), "--problem", "n=200"}).out,
              HasSubstr("count at n=200 on"));
}

TEST_F(ManySizes, SpendsExactlyItsBudgetAtEachSizeAndGoesOnPastAnImpossibleOne) {
  const Finished finished = m_tuning.tune({"--size", "13,20,30,40", "--budget", "8"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("n=13 is left out"));
  EXPECT_THAT(finished.err, HasSubstr("size 2 of 4 again"));
  EXPECT_THAT(by_size("/counts/ok"), ElementsAre(8, 8, 8));
}

TEST_F(ManySizes, BuildsNothingNewAtSizesThatItDoesNotExplore) {
  write_problem("list(range(50))");
  const Finished finished = m_tuning.tune({"--size", "20..90", "--draw", "4", "--explore", "1",
                                           "--budget", "2", "--strategy", "random"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  ASSERT_THAT(searched(), SizeIs(8));
  std::set<std::int64_t> built;
  for (const StoredResult& result : searched()) {
    built.insert(result.integer("built"));
  }
  EXPECT_LE(built.size(), 2);
}

TEST_F(ManySizes, StartsNoMoreProcessesForMoreSizes) {
  write_problem("[0]", R"(
      __kernel void run(__global int* out, int count, int choice) {
        if (get_global_id(0) < count) out[get_global_id(0)] = get_global_id(0);
      })");
  const auto processes_for = [&](const std::string& sizes) {
    // The loader writes a file for each process.
    const TemporaryFolder logs;
    const Finished finished = m_tuning.tune(
        {"--size", sizes, "--budget", "2", "--compilers", "1"},
        {"env", "LD_DEBUG=statistics", "LD_DEBUG_OUTPUT=" + (logs / "process").string()});
    EXPECT_EQ(finished.status, 0) << finished.err;
    return std::ranges::distance(std::filesystem::directory_iterator(logs.path()));
  };
  const auto for_two = processes_for("20,21");
  EXPECT_GT(for_two, 2);
  EXPECT_LE(processes_for("30,31,32,33,34,35,36,37"), for_two);
}

TEST_F(ManySizes, GoesOnAfterAKillWithoutRepeatingAResult) {
  const Words options = {"--size", "20..90", "--draw", "12", "--explore", "2", "--budget", "4"};
  {
    const Process doomed(m_tuning.command(options));
    while (doomed.err().find("Finished size 3") == std::string::npos) {
      ASSERT_THAT(doomed.err(), Not(HasSubstr("portune: ")));
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
  const Finished finished = m_tuning.tune(options);
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(by_size("/counts/ok"), ::testing::AllOf(SizeIs(12), ::testing::Each(4)));
  EXPECT_THAT(searched(), SizeIs(12 * 4));
}

TEST_F(ManySizes, WarnsOfAWinnerThatWasWrongAtAnotherSize) {
  EXPECT_THAT(m_tuning.tune({"--size", "50,200", "--set", "p=1"}).err,
              HasSubstr("winner at n=50 (built=0 p=1) was right there, but wrong at n=200"));
}

TEST_F(ManySizes, RefusesABadSizeBeforeAnythingIsMeasured) {
  const std::string file = m_folder.write("sizes.txt", "20\n30x2\n");
  const Finished finished = m_tuning.tune({"--size", "@" + file});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("sizes.txt:2"));
  EXPECT_FALSE(std::filesystem::exists(m_tuning.output()));
  EXPECT_EQ(m_tuning.tune({"--size", "20", "--draw", "5"}).status, 2);
}

TEST_F(ManySizes, TrainsAModelThatPicksOnlyWhatIsValidAndSaysWhatIsFar) {
  ASSERT_EQ(m_tuning.tune({"--size", "16,24,40,64,120,200", "--strategy", "exhaustive"}).status, 0);
  const std::string model = m_folder / "model.h5";
  const Finished trained = run_portune({"train", m_tuning.output(), "--shapes", "-o", model});
  ASSERT_EQ(trained.status, 0) << trained.err;
  EXPECT_THAT(trained.out, HasSubstr("ceil(n / 8)"));
  EXPECT_THAT(trained.out, HasSubstr("6 held-out shapes"));

  const auto predict = [&](const Words& options) {
    return run_portune(Words{"predict", model, m_tuning.problem(), "--json"} + options);
  };
  const Finished predicted = predict({"--size", "2,50,9000"});
  ASSERT_EQ(predicted.status, 0) << predicted.err;
  const nlohmann::json picks = nlohmann::json::parse(predicted.out).at("picks");
  EXPECT_EQ(picks.at(0).at("configuration").at("p"), 0);
  EXPECT_EQ(picks.at(1).at("far"), false);
  EXPECT_EQ(picks.at(2).at("far"), true);
  EXPECT_THAT(predicted.err, HasSubstr("n=9000 is far"));
  EXPECT_EQ(predict({"--size", "50", "--set", "p=1"}).status, 1);
  EXPECT_EQ(predict({"--size", "50", "--hardware", "group_items=4"}).status, 1);

  write_problem("[0]", std::string(counting_kernel) + "// An edit.");
  EXPECT_THAT(predict({"--size", "50"}).err, HasSubstr("has changed since"));
}

}  // namespace
}  // namespace portune::testing
