// Other tools' real files, most of which were also published in a second format.
#include <filesystem>

#include "tests/store/import_fixture.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;
using testing::public_data_path;

class PublicData : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(public_data_path("formats"))) {
      GTEST_SKIP() << "no public data at " << public_data_path("");
    }
  }
};

void expect_same_results(const fs::path& left_path, const fs::path& right_path) {
  SCOPED_TRACE(right_path);
  const Run left = read_data(public_data_path(left_path));
  const Run right = read_data(public_data_path(right_path));
  ASSERT_EQ(left.result_count(), right.result_count());
  for (Row row = 0; row < left.result_count(); ++row) {
    ASSERT_EQ(left.configuration(row), right.configuration(row));
    ASSERT_EQ(left.status(row), right.status(row));
    // The tables have six digits.
    ASSERT_FALSE(std::abs(left.time_ms(row) / right.time_ms(row) - 1) > 1e-5) << row;
  }
}

TEST_F(PublicData, EveryFileIsReadWithoutANote) {
  for (const char* folder : {"spaces", "counters", "portability", "formats/t4", "formats/ktt",
                             "formats/kernel_tuner_cache"}) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(public_data_path(folder))) {
      if (entry.is_regular_file() && entry.path().extension() != ".txt") {
        const DataFile file = read_data_file(entry.path());
        EXPECT_GT(file.run.result_count(), 0U) << entry;
        EXPECT_THAT(file.notes, ::testing::IsEmpty()) << entry;
      }
    }
  }
}

TEST_F(PublicData, FormatsOfOneExperimentAgree) {
  for (const char* other : {"formats/t4/hub_convolution_A100_T4.json.gz",
                            "formats/kernel_tuner_cache/hub_convolution_A100.json.gz"}) {
    expect_same_results("spaces/convolution/A100.csv.gz", other);
  }
  for (const char* other : {"formats/t4/ktt_coulomb_2080_converted.json.gz",
                            "formats/ktt/coulomb_2080_full_search_space.json.gz"}) {
    expect_same_results("counters/ktt/coulomb3d/RTX_2080_Ti.csv.gz", other);
  }
}

}  // namespace
}  // namespace portune::store
