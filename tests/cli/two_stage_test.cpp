#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "core/support/text.hpp"
#include "tests/support/process.hpp"

namespace portune {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using testing::Finished;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// The cells under a name in CSV that has no quotes.
std::vector<std::string> column_in(const Finished& finished, std::string_view name) {
  std::vector<std::string_view> lines = split(finished.out, '\n');
  const std::vector<std::string_view> names = split(lines.front(), ',');
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  std::vector<std::string> cells;
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    cells.emplace_back(split(lines[line], ',').at(place));
  }
  return cells;
}

double first_time(const Finished& finished) {
  return parse_number<double>(column_in(finished, "time_ms").at(0)).value();
}

/// The time is n / 1000 with blocks of 64, and twice that with the others.
class TwoStageCommand : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string text = "n,grid.x,block.x,time_ms,achieved_occupancy,elapsed_cycles_sm\n";
    for (const int size : {1024, 2048, 4096, 8192}) {
      for (const int block : {32, 64, 128}) {
        const double time_ms = size / (block == 64 ? 1000.0 : 500.0);
        text += fmt::format("{},{},{},{},{},{}\n", size, size / block, block, time_ms,
                            block == 64 ? 0.8 : 0.4, time_ms * 1e6);
      }
    }
    table = folder.write("saxpy/card.csv", text);
    training = testing::run_portune({"train", table, "--two-stage", "-o", model});
    ASSERT_EQ(training.status, 0) << training.err;
  }

  [[nodiscard]] Finished predict(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"predict", model});
    return testing::run_portune(arguments);
  }

  testing::TemporaryFolder folder;
  std::string model = folder / "model.h5";
  std::string table;
  Finished training;
};

TEST_F(TwoStageCommand, TrainingTellsItsFeaturesItsErrorsAndWhatWasMissing) {
  EXPECT_THAT(training.out, StartsWith("saxpy\n  Sizes: n\n  Block size: block.x\n  card keeps "));
  EXPECT_THAT(training.out, ContainsRegex("largest sizes +3 +0\\.[0-9]% +- +0\\.[0-9]% +0\\.0%"));
  EXPECT_THAT(training.out, Not(HasSubstr("elapsed_cycles_sm")));
  EXPECT_THAT(training.err, HasSubstr("no counts of eligible warps"));
}

TEST_F(TwoStageCommand, PredictsRecordedConfigurationsAtAnotherSize) {
  const Finished finished = predict({table, "--size", "16384"});

  EXPECT_THAT(finished.out,
              StartsWith("problem,device,n,block.x,occupancy_percent,eligible_warps,"
                         "time_ms,rank,best_block,basis,caution\nsaxpy,card,16384,32,"));
  EXPECT_THAT(column_in(finished, "best_block"), ElementsAre("64", "64", "64"));
  EXPECT_NEAR(first_time(finished), 32.768, 0.5);
  EXPECT_THAT(finished.err, HasSubstr("beyond those it was trained on"));
}

TEST_F(TwoStageCommand, ReadsEachDevicesOccupancyAsARatioOrAPercentage) {
  std::string text = "device,n,time_ms,achieved_occupancy\n";
  for (const int size : {1, 2, 4, 8, 16}) {
    text += fmt::format("new,{0},{0},50\nold,{0},{0},0.5\n", size);
  }
  const std::string both = folder.write("both.csv", text);
  ASSERT_EQ(testing::run_portune({"train", both, "--two-stage", "-o", model}).status, 0);

  EXPECT_THAT(column_in(predict({both, "--size", "3"}), "occupancy_percent"),
              ElementsAre("50", "50"));
}

TEST_F(TwoStageCommand, LearnsTheMedianOfATablesRepeats) {
  std::string text = "n,time_ms\n";
  for (const int size : {1, 2, 4, 8, 16}) {
    text += fmt::format("{0},{0}\n{0},{1}\n{0},{2}\n", size, 2 * size, 50 * size);
  }
  const std::string repeats = folder.write("repeats.csv", text);
  ASSERT_EQ(testing::run_portune({"train", repeats, "--two-stage", "-o", model}).status, 0);

  EXPECT_NEAR(first_time(predict({repeats, "--size", "4"})), 8, 0.5);
}

TEST_F(TwoStageCommand, TriesValuesThatNeverRan) {
  const Finished finished = predict({table, "--size", "n=3000", "--set", "block.x=48,64"});

  EXPECT_THAT(column_in(finished, "block.x"), ElementsAre("48", "64"));
  EXPECT_THAT(column_in(finished, "rank"), ElementsAre("2", "1"));
}

TEST_F(TwoStageCommand, ReadsLaunchesWithoutTimesHoweverTheyAreSaved) {
  const Finished plain = predict({folder.write("plain.csv", "n,block.x\n3000,64\n")});
  EXPECT_NEAR(first_time(plain), 3, 0.05);
  EXPECT_EQ(plain.err, "");

  for (const char* text : {"\xEF\xBB\xBFTo try;\r\n\r\n\"block.x\"; n\r\n64;3000",
                           ",workload,n,block.x,\n0,saxpy,3000,64,\n",
                           "problem,device,n,block.x,time_ms\nsaxpy,card,3000,64,\n"}) {
    const Finished finished = predict({folder.write("saved.csv", text)});
    EXPECT_EQ(finished.out, plain.out) << text;
    EXPECT_EQ(finished.err, "") << text;
  }
}

TEST_F(TwoStageCommand, PredictsEveryValidConfigurationOfAProblem) {
  const std::string times = folder.write("run.csv",
                                         "problem,n,group,time_ms\n"
                                         "fill,64,2,4\nfill,64,4,2\nfill,64,16,3\n"
                                         "fill,256,2,16\nfill,256,4,8\nfill,256,16,12\n");
  ASSERT_EQ(testing::run_portune({"train", times, "--two-stage", "-o", model}).status, 0);
  folder.write("fill.cl", "__kernel void fill(__global int* out) { out[get_global_id(0)] = 1; }");
  const std::string problem = folder.write("fill.json", R"({
    "Sizes": [{"Name": "n", "Default": 64}],
    "ConfigurationSpace": {
      "TuningParameters": [{"Name": "group", "Type": "int", "Values": "[2, 4, 5, 8, 16]"}],
      "Conditions": [{"Expression": "n % group == 0"}]},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelName": "fill", "KernelFile": "fill.cl",
      "GlobalSize": {"X": "n"}, "LocalSize": {"X": "group"},
      "Arguments": [{"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": "n",
                     "AccessType": "WriteOnly"}]}})");

  const Finished finished = predict({problem, "--size", "128"});

  EXPECT_THAT(column_in(finished, "group"), ElementsAre("2", "4", "8", "16"));
  EXPECT_THAT(column_in(finished, "rank"), ElementsAre("4", "1", "2", "3"));
  EXPECT_NEAR(first_time(finished), 8, 0.4);
  EXPECT_THAT(predict({problem, "--set", "group=8", "--json"}).out,
              ContainsRegex("\"best\": \\[[^]]*\"group\": 8"));
}

TEST_F(TwoStageCommand, SaysThatADeviceIsNew) {
  const Finished finished = predict({folder.write("other.csv", "device,n,block.x\nnew,2048,64\n")});

  EXPECT_THAT(column_in(finished, "caution"), ElementsAre("new_device"));
  EXPECT_THAT(finished.err, HasSubstr("its figures there are those of card"));
}

TEST_F(TwoStageCommand, RefusesWhatItCannotAnswer) {
  const auto expect_refusal = [](const Finished& finished, const char* cause) {
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_THAT(finished.err, HasSubstr(cause));
  };
  expect_refusal(predict({folder.write("q.csv", "n\n64\n")}), "needs a value for 'block.x'");
  expect_refusal(predict({folder.write("q.csv", "n,block.x\n64,big\n")}), "'block.x', not 'big'");
  expect_refusal(predict({folder.write("q.csv", "n,block.x\n\n64,2,1\n")}), "q.csv: line 3");
  expect_refusal(predict({table, "--set", "block.y=2"}), "did you mean 'block.x'");
  expect_refusal(predict({table, "--set", "block.x=0"}), "must be a positive number");
  expect_refusal(predict({table, "--size", "m=2"}), "there is no size 'm'");
  expect_refusal(predict({table, "--device", "other"}), "matches none");
  expect_refusal(testing::run_portune({"train", table, "-o", model, "--size-column", "n"}),
                 "--two-stage");

  const std::string one_size =
      folder.write("one.csv", "n,p,time_ms\n8,1,1\n8,2,2\n8,3,3\n8,4,4\n8,5,5\n");
  ASSERT_EQ(testing::run_portune({"train", one_size, "--two-stage", "-o", model}).status, 0);
  expect_refusal(predict({one_size, "--size", "16"}), "trained at n=8 alone");
}

TEST(TwoStagePublicData, BothFamiliesTrainAsTheyAreOnDisk) {
  const std::filesystem::path counters = testing::public_data_path("counters");
  if (!std::filesystem::exists(counters)) {
    GTEST_SKIP() << counters << " is absent";
  }
  const testing::TemporaryFolder folder;

  const Finished finished =
      testing::run_portune({"train", counters / "ktt/coulomb3d/RTX_2080_Ti.csv.gz",
                            counters / "rodinia/bpnn_layerforward_CUDA/Titan.csv.gz", "--two-stage",
                            "-o", folder / "model.h5"});

  EXPECT_THAT(finished.out, ContainsRegex("largest sizes +32( +[0-9]\\.[0-9]%){3}"));
  EXPECT_THAT(finished.out, ContainsRegex("configurations +210 +[0-9]\\.[0-9]% +- "));
  EXPECT_THAT(finished.out, HasSubstr("Block size: WORK_GROUP_SIZE_X, WORK_GROUP_SIZE_Y"));
}

}  // namespace
}  // namespace portune
