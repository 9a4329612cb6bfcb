#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/process.hpp"

namespace portune {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::ElementsAre;
using testing::Finished;
using ::testing::HasSubstr;
using testing::run_portune;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

using Arguments = std::vector<std::string>;

constexpr std::string_view four_rows =
    "x,time_ms,status,benchmark_ms\n"
    "4,1,ok,20\n"
    "3,8,ok,40\n"
    "2,,wrong_result,300\n"
    "1,4,ok,1000\n";

std::vector<int> rows_of(const json& result, std::size_t run = 0) {
  return result.at("runs").at(run).at("rows");
}

class ReplayCommand : public ::testing::Test {
 protected:
  std::string write(std::string_view csv, const fs::path& name = "card.csv") {
    return m_folder.write(name, csv);
  }

  static Finished attempt(Arguments arguments) {
    arguments.insert(arguments.begin(), "replay");
    return run_portune(std::move(arguments));
  }

  static json replay(Arguments arguments) {
    const Finished finished = attempt(std::move(arguments));
    EXPECT_EQ(finished.status, 0) << finished.err;
    return json::parse(finished.out);
  }

 private:
  testing::TemporaryFolder m_folder;
};

TEST_F(ReplayCommand, ListsDataRowsInOrderAndCountsFailures) {
  const std::string path = write(four_rows);
  const json result = replay({path, "--strategy", "exhaustive", "--budget", "3"});
  ASSERT_THAT(result.at("runs"), SizeIs(1));
  EXPECT_EQ(result["runs"][0].at("table"), path);
  EXPECT_EQ(result["runs"][0].at("seed"), 0);
  EXPECT_THAT(rows_of(result), ElementsAre(3, 2, 1));
  EXPECT_EQ(result.at("score"), 0.25);
}

TEST_F(ReplayCommand, AveragesOverSeedsAndThenTables) {
  const std::map<std::string, std::vector<double>> scores_by_row = {
      {write(four_rows), {1, 0.125, 0, 0.25}}, {write("x,time_ms\n1,6\n2,3\n", "b.csv"), {0.5, 1}}};
  const json result = replay({scores_by_row.begin()->first, scores_by_row.rbegin()->first,
                              "--strategy", "random", "--budget", "1", "--seeds", "8"});
  ASSERT_THAT(result.at("runs"), SizeIs(16));
  double total = 0;
  for (const json& run : result["runs"]) {
    total += scores_by_row.at(run.at("table")).at(run.at("rows").at(0));
  }
  EXPECT_DOUBLE_EQ(result.at("score"), total / 16);
}

TEST_F(ReplayCommand, ARunDependsOnItsSeedAloneAndRepeatsNoRow) {
  std::string csv = "x,y,time_ms\n";
  for (int i = 0; i < 100; ++i) {
    csv +=
        std::to_string(i / 10) + "," + std::to_string(i % 10) + "," + std::to_string(i % 7) + "\n";
  }
  const std::string path = write(csv);
  const json several = replay({path, "--budget", "40", "--in-flight", "4", "--seeds", "3"});
  const json last = replay({path, "--budget", "40", "--in-flight", "4", "--seed", "2"});

  EXPECT_EQ(several["runs"][2], last["runs"][0]);
  const std::vector<int> rows = rows_of(several);
  EXPECT_NE(rows, rows_of(last));
  EXPECT_THAT(rows, SizeIs(40));
  EXPECT_THAT(std::set(rows.begin(), rows.end()), SizeIs(40));
}

TEST_F(ReplayCommand, RecordedCostsLetCheapEvaluationsOvertake) {
  const json result = replay(
      {write(four_rows), "--strategy", "exhaustive", "--in-flight", "2", "--recorded-costs"});
  EXPECT_THAT(rows_of(result), ElementsAre(2, 1, 0, 3));
  EXPECT_DOUBLE_EQ(result["runs"][0].at("elapsed_s"), 1);
}

TEST_F(ReplayCommand, TransferOffersEachTableTheOthersThatAreRelated) {
  const Finished finished =
      attempt({write(four_rows), write(four_rows, "twin.csv"), write("z,time_ms\n1,1\n", "odd.csv"),
               "--transfer", "--budget", "4"});
  EXPECT_THAT(finished.err,
              HasSubstr("twin: 1.0000 of the optimum after 4 evaluations and 1 prior"));
  EXPECT_THAT(finished.err, HasSubstr("odd: 1.0000 of the optimum after 1 evaluation and 0 prior"));
}

TEST_F(ReplayCommand, TakesOddTables) {
  const auto rows = [&](std::string_view csv) {
    const json result = replay({write(csv), "--budget", "10"});
    EXPECT_EQ(result.at("score"), 1) << csv;
    return rows_of(result);
  };
  EXPECT_THAT(rows("x,time_ms\n1,5\n"), ElementsAre(0));
  EXPECT_THAT(rows("time_ms\n5\n"), ElementsAre(0));
  EXPECT_THAT(rows("x,time_ms\n1,1\n2,4\n1,3\n"), UnorderedElementsAre(1, 2));
  EXPECT_THAT(rows("tile order,n,time_ms\nrow,1,2\n,auto,1\nrow,1.5,3\n"),
              UnorderedElementsAre(0, 1, 2));
  EXPECT_THAT(rows("x,time_ms\nnan,2\n0.5,nan\n1.5,3\n"), UnorderedElementsAre(0, 1, 2));
}

TEST_F(ReplayCommand, ATableOfFailuresScoresNothing) {
  const Finished finished =
      attempt({write("x,time_ms,status\n1,,timeout\n2,,invalid\n"), "--budget", "5"});
  EXPECT_EQ(finished.status, 1);
  const json result = json::parse(finished.out);
  EXPECT_THAT(rows_of(result), UnorderedElementsAre(0, 1));
  EXPECT_EQ(result.at("score"), 0);
}

TEST_F(ReplayCommand, RefusesBadUsageAndNamesTheCause) {
  const std::string path = write(four_rows);
  const std::map<Arguments, std::string> causes = {
      {{}, "DATA"},
      {{path, "--budget", "0"}, "--budget"},
      {{path, "--budget", "-1"}, "--budget"},
      {{path, "--seeds", "0"}, "--seeds"},
      {{path, "--in-flight", "0"}, "--in-flight"},
      {{path, "--in-flight", "4294967297"}, "--in-flight"},
      {{path, "--strategy", "anealing"}, "did you mean 'annealing'"},
      {{path, "--prior", path + ".absent"}, ".absent"},
      {{path, write("x,time_ms\n", "empty.csv")}, "empty.csv: it holds no results"}};
  for (const auto& [arguments, cause] : causes) {
    const Finished finished = attempt(arguments);
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace portune
