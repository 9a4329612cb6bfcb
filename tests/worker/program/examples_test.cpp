#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::HasSubstr;

void expect_all_right(const std::string& name, const Words& options, std::size_t count,
                      const Words& launcher = {}) {
  const Tuning tuning(source_path("examples/programs") / name);
  const Finished finished =
      tuning.tune(Words{"--size", "tiny", "--strategy", "exhaustive"} + options, launcher);
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(tuning.searched().size(), count);
  for (const StoredResult& result : tuning.results()) {
    EXPECT_EQ(result.verdict(), "ok");
  }
}

TEST(ProgramExamples, OpenMp) {
  expect_all_right("transpose.json", {"--set", "tile=1,32"}, 8, {"env", "OMP_WAIT_POLICY=passive"});
}

TEST(ProgramExamples, Fortran) {
  expect_all_right("matmul.json", {"--set", "width=1,16", "--set", "level=-O2"}, 4);
}

TEST(ProgramExamples, HipWithStandInsForItsCompilerAndRuntime) {
  expect_all_right("saxpy.json", {"--set", "block=256", "--set", "per_thread=1,8"}, 2,
                   {"env", "LD_LIBRARY_PATH=" + build_path("tests/mock-hip").string(),
                    "PATH=" + source_path("tests/worker/program/stand_in").string() + ':' +
                        std::getenv("PATH")});
}

TEST(ProgramExamples, OneConfigurationKeepsItsSourceAndCommands) {
  const Tuning tuning(source_path("examples/programs/matmul.json"));
  ASSERT_EQ(tuning.tune({"--size", "9", "--set", "width=4,order=ki,level=-O3"}).status, 0);
  const std::filesystem::path kept = tuning.output() += ".kept";
  EXPECT_THAT(read_file(kept / "matmul.f90"), HasSubstr("n = 9, width = 4"));
  EXPECT_EQ(read_file(kept / "build.log"), "$ gfortran -O3 matmul.f90 -o matmul\n");
  EXPECT_EQ(read_file(kept / "run.txt"), "./matmul\n");
}

}  // namespace
}  // namespace portune::testing
