// Whole runs on the mock driver: which devices take part, and what becomes of each failure.

#include <gmock/gmock.h>

#include <set>

#include "devices/cuda/nvrtc.hpp"
#include "store/run_file.hpp"
#include "tests/devices/cuda_problem.hpp"
#include "tests/devices/mock_cuda.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class MockCuda : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(library) || !devices::cuda::choose_toolchain(13, 90)) {
      GTEST_SKIP() << "NVRTC or the toolkit's headers are not installed";
    }
  }

  [[nodiscard]] Finished portune(const Words& arguments) const {
    return run(environment + Words{build_path("bin/portune")} + arguments);
  }

  Words tune(const CudaProblem& problem, const Words& options = {}) {
    tuning.emplace(problem.write_in(folder));
    finished = tuning->tune(Words{"--strategy", "exhaustive"} + options, environment);
    return verdicts_of(*tuning);
  }

  std::filesystem::path library = build_path("tests/mock-cuda");
  TemporaryFolder folder;
  Words environment = {"env", "LD_LIBRARY_PATH=" + library.string(),
                       "MOCK_CUDA_LOG=" + (folder / "log").string()};
  std::optional<Tuning> tuning;
  Finished finished;
};

/// Each as "problem backend", if it has a result that is ok.
std::set<std::string> successes_in(const std::filesystem::path& file) {
  const Run stored = store::read_run(file);
  std::set<std::string> found;
  for (Row row = 0; row < stored.result_count(); ++row) {
    if (stored.status(row) == Status::ok) {
      found.insert(stored.problems()[stored.problem(row)].name + ' ' +
                   stored.devices()[stored.result(row).device].device_class.backend);
    }
  }
  return found;
}

TEST_F(MockCuda, ListsTheCardWithItsAddressesAndItsCompiler) {
  const std::string listed = portune({"devices", "--json", "--devices", "cuda"}).out;

  EXPECT_THAT(listed,
              AllOf(HasSubstr(R"("cuda")"), Not(HasSubstr(R"("opencl")")),
                    HasSubstr("ab010000000000000000000000000000"), HasSubstr("0000:10:00.0"),
                    HasSubstr(", NVRTC 1"), HasSubstr(" for sm_90")));
}

TEST_F(MockCuda, EachFailureGetsItsStatusAndTheRunGoesOn) {
  EXPECT_THAT(tune({.values = "[0, 1, 2, 3, 4]", .choice = "p"}, {"--timeout", "0.3s"}),
              ElementsAre("ok", AllOf(StartsWith("runtime_failed"), HasSubstr("ILLEGAL_ADDRESS")),
                          StartsWith("wrong_result: wrote outside a buffer, at out[64]"),
                          StartsWith("timeout: a launch"), StartsWith("invalid")));
  EXPECT_THAT(finished.err, HasSubstr("is left out, since the problem has kernels only in CUDA"));
}

TEST_F(MockCuda, CompilersLeaveTheDriverAloneAndTheHostsGapIsNotTimed) {
  EXPECT_THAT(tune({.values = "[0, 1]"}, {"--cold-cache"}), ElementsAre("ok", "ok"));

  EXPECT_EQ(read_file(folder / "log"), "init\ninit\ncontext\n") << "the listing and the executor";
  EXPECT_EQ(tuning->results().back().measurement.time_ms, 0.25);
}

TEST_F(MockCuda, ALaunchThatBlocksIsNotHeldUpForEver) {
  EXPECT_THAT(
      tune({.choice = std::to_string(static_cast<int>(Choice::blocks))}, {"--timeout", "5s"}),
      ElementsAre("ok"));
}

TEST_F(MockCuda, AsksForLargeSharedMemoryAndRefusesWhatIsPastTheLimits) {
  const std::string shared =
      fmt::format(R"("SharedMemory": "[{0}, {0} + 1, 0, 0][p]",)", mock_shared_bytes);
  const std::string geometry = fmt::format(
      R"("GlobalSize": {{"X": 1, "Y": "65536 if p == 2 else 1"}},
         "LocalSize": {{"X": "{} + 1 if p == 3 else 64"}})",
      mock_kernel_items);

  EXPECT_THAT(tune({.values = "[0, 1, 2, 3]", .specification = shared, .geometry = geometry}),
              ElementsAre("ok", StartsWith("invalid: needs 100001 bytes"),
                          StartsWith("invalid: 1x65536x1 work-groups"),
                          AllOf(StartsWith("invalid"), HasSubstr("allow 512 items"))));
}

TEST_F(MockCuda, FillsSymbolsAndChecksArgumentsOfTemplates) {
  EXPECT_THAT(
      tune({.values = "[0, 1, 2, 3]",
            .kernel = R"(
                #if p != 1
                __constant__ int offset;
                #endif
                #ifndef __ONLY_THE_COMPILER_KNOWS
                template <class T, int> __global__ void run(int* out, T choice
                #if p == 2
                , int extra
                #endif
                ) {}
                #endif
                #if p == 3
                #define int long
                #endif)",
            .kernel_name = "run<int, p>",
            .more_arguments = R"(, {"Name": "offset", "MemoryType": "Symbol", "Type": "int32",
                                    "Size": 4, "FillValue": 10})",
            .expected = "i + 10"}),
      ElementsAre("ok", "compile_failed: the program has no variable 'offset'",
                  "runtime_failed: kernel 'run<int, 2>' takes 3 arguments and is given 2",
                  HasSubstr("argument 2 does not suit kernel 'run<int, 3>'")));
}

TEST_F(MockCuda, ACardNewerThanNvrtcGetsPtx) {
  environment.emplace_back("MOCK_CUDA_CAPABILITY=990");

  EXPECT_THAT(tune({}), ElementsAre("ok")) << finished.err;
}

TEST_F(MockCuda, WithoutACardACudaProblemIsRefused) {
  environment.emplace_back("MOCK_CUDA_CAPABILITY=0");
  finished = Tuning(CudaProblem().write_in(folder)).tune({}, environment);

  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("has kernels only in CUDA, which cannot run on"),
                                  HasSubstr("NVRTC")));
}

TEST_F(MockCuda, ANightGivesEachProblemTheDevicesThatItCanUse) {
  const auto suite =
      folder.write("suite.json", fmt::format(R"({{"problems": ["{}", "{}"]}})",
                                             CudaProblem().write_in(folder).string(),
                                             build_path("tests/bilingual.so").string()));

  finished = portune({"bench", suite, "-o", folder / "night.h5", "--budget", "1"});

  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(successes_in(folder / "night.h5"),
              ElementsAre("bilingual cuda", "bilingual opencl", "k cuda"));
}

TEST_F(MockCuda, AnImageMakesTheConfigurationInvalid) {
  tuning.emplace(build_path("tests/bilingual.so"));

  tuning->tune({"--devices", "cuda", "--arg", "as_image=1"}, environment);

  EXPECT_EQ(tuning->verdicts("GROUP").at(32),
            "invalid: kernel 'run' is given an image, which only OpenCL takes");
}

}  // namespace
}  // namespace portune::testing
