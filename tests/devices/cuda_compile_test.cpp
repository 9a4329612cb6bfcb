// What is built, by the real NVRTC and without a driver.

#include <gmock/gmock.h>

#include "core/t1/t1.hpp"
#include "core/workload/program_text.hpp"
#include "devices/cuda/nvrtc.hpp"
#include "devices/cuda/options.hpp"
#include "devices/cuda/toolkit.hpp"
#include "tests/support/files.hpp"

namespace portune::devices::cuda {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;
using ::testing::StartsWith;

constexpr int newest_major = 13;

std::vector<std::string> translated(const std::vector<std::string>& options) {
  return nvrtc_options(options, "sm_90");
}

TEST(CudaOptions, NvccsAreTranslatedOrDropped) {
  EXPECT_THAT(translated({"-O3 -std c++20", "-Xcompiler", "-Wall", "-Xptxas", "-O2,-dlcm=cg",
                          "-gencode", "arch=compute_70,code=sm_70", "-DNAME=\"a b\"", "-oops"}),
              ElementsAre("--gpu-architecture=sm_90", "-std=c++20", "--ptxas-options=-O2",
                          "--ptxas-options=-dlcm=cg", "-DNAME=\"a b\"", "-oops"));
  EXPECT_THAT(translated({"-arch=sm_90a"}), ElementsAre("--gpu-architecture=sm_90a"));
  EXPECT_THAT(translated({"-arch", "sm_100a"}), ElementsAre("--gpu-architecture=sm_90"));
}

class Nvrtc : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!toolchain) {
      GTEST_SKIP() << "NVRTC is not installed";
    }
  }

  Image build(const Program& program) { return compile(program, *toolchain, log); }

  std::string verdict_on(const Program& program) {
    try {
      build(program);
    } catch (const ConfigurationFailure& failure) {
      return std::string(to_text(failure.status())) + ": " + failure.what();
    }
    return "ok";
  }

  std::optional<Toolchain> toolchain = choose_toolchain(newest_major, 80);
  std::string log;
};

TEST_F(Nvrtc, MakesPtxOnlyForACardNewerThanItself) {
  const Program program{.source = "__global__ void k() {}"};
  EXPECT_THAT(build(program).code, StartsWith("\177ELF"));

  toolchain = choose_toolchain(newest_major, 990);
  const Image image = build(program);
  EXPECT_THAT(image.code, HasSubstr(".entry"));
  EXPECT_EQ(image.kernels.at(image.symbols.at("k")).registers, std::nullopt);

  EXPECT_EQ(toolchain_of({.driver = "580.1, " + to_text(*toolchain)}), toolchain);
  EXPECT_EQ(choose_toolchain(newest_major, 20), std::nullopt);
}

TEST_F(Nvrtc, TellsTheNamesParametersAndNeedsOfKernels) {
  const Image image = build({.source = R"(
      struct Pair { float a; double b; };
      __constant__ float plain[9];
      namespace tables { __constant__ int inner; }
      namespace { __device__ int hidden[2]; }
      __noinline__ float pick(float* x, int n) {
        float copy[40];
        for (int i = 0; i < 40; ++i) copy[i] = x[i];
        return copy[n];
      }
      template <class T> __global__ void k(T* x, int n, Pair, bool, short) {
        __shared__ T tile[100];
        tile[n] = plain[n] + tables::inner + hidden[n];
        __syncthreads();
        x[0] = tile[3] + pick(x, n);
      }
      extern "C" __global__ void f() {}
      __global__ void twice(int) {}
      __global__ void twice(float) {})",
                             .names = {"k<float>"}});

  EXPECT_THAT(image.symbols, ElementsAre(Key("f"), Key("hidden"), Key("k<float>"), Key("plain"),
                                         Key("tables::inner")));
  const KernelFacts& kernel = image.kernels.at(image.symbols.at("k<float>"));
  EXPECT_THAT(kernel.parameter_bytes, ElementsAre(8, 4, 16, 1, 2));
  EXPECT_GT(kernel.registers, image.kernels.at("f").registers);
  EXPECT_EQ(kernel.shared_bytes, 400);
  EXPECT_GE(kernel.private_bytes, 160);
  EXPECT_EQ(image.kernels.at("f").private_bytes, 0);
}

TEST_F(Nvrtc, TellsAMistakeFromAKernelThatIsTooLarge) {
  EXPECT_THAT(verdict_on({.source = "\n__global__ void k() { oops; }"}),
              AllOf(StartsWith("compile_failed"), HasSubstr("(2): error"), HasSubstr("oops")));
  EXPECT_THAT(verdict_on({.options = {"-oops"}}),
              AllOf(StartsWith("compile_failed"), HasSubstr("-oops")));
  EXPECT_THAT(verdict_on({.source = R"(__global__ void error_norm(int* x) {
                                         __shared__ int tile[20000];
                                         tile[x[0]] = 1;
                                         x[0] = tile[1];
                                       })"}),
              AllOf(StartsWith("invalid"), HasSubstr("too much shared data")));
}

TEST_F(Nvrtc, BuildsWhatWasWrittenForNvcc) {
  if (header_folders({}).empty()) {
    GTEST_SKIP() << "the toolkit's headers are not installed";
  }
  EXPECT_EQ(verdict_on({.source = R"(
      #include <algorithm>
      #include <cuda.h>
      #include <cuda_fp16.h>
      #include <float.h>
      #include <stdint.h>
      #include <stdio.h>
      #include <type_traits>
      inline float twice(register float x) { return std::max(2 * x, x); }
      __global__ void k(half* x, uint n, int64_t m) {
        static_assert(std::is_same<int32_t, int>::value, "");
        x[0] = __float2half(n < INT_MAX ? twice(M_PI) : m ? NAN : FLT_MAX);
      })",
                        .options = {"-O3", "-std=c++11", "-use_fast_math", "-Xptxas -dlcm=cg"}}),
            "ok");
}

TEST_F(Nvrtc, BuildsTheDefaultsOfOurProblems) {
  for (const char* file :
       {"benchmarks/problems/blur_cuda.json", "tests/problems/faults_cuda.json"}) {
    const ProblemBundle bundle = t1::gather(testing::source_path(file), {});
    const Problem problem = t1::load(bundle);
    const std::vector<Parameter>& parameters = problem.description.space.parameters;
    Values defaults;
    for (const Parameter& parameter : parameters) {
      defaults.push_back(parameter.default_value.value());
    }
    EXPECT_EQ(verdict_on(final_programs(*problem.workload, {parameters, defaults}).at(0)), "ok");
  }
}

TEST_F(Nvrtc, UnrollFactorsAreConstantsAndZeroLeavesItToTheCompiler) {
  testing::TemporaryFolder folder;
  folder.write("k.cu", R"(
      template <int loop_unroll_factor_x> struct Shadows {};
      __global__ void k(float* x, int n) {
        #pragma unroll loop_unroll_factor_x
        for (int i = 0; i < n; ++i) x[i] = block_size_x * kernel_tuner * grid_size_x;
        #if loop_unroll_factor_y != 7
        #error
        #endif
      })");
  const ProblemBundle bundle = t1::gather(folder.write("k.json", R"({
      "ConfigurationSpace": {"TuningParameters": [
        {"Name": "loop_unroll_factor_x", "Type": "int", "Values": [0, 1, 16]},
        {"Name": "loop_unroll_factor_y", "Type": "int", "Values": [7]}]},
      "KernelSpecification": {"Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu",
                              "ProblemSize": 4, "Arguments": [
        {"Type": "float", "MemoryType": "Vector", "Size": 4},
        {"Type": "int32", "MemoryType": "Scalar", "FillValue": 4}]}})"),
                                          {});
  const Problem problem = t1::load(bundle);
  const auto program = [&](std::int64_t factor) {
    const Values values = {factor, 7};
    const Configuration configuration(problem.description.space.parameters, values);
    return final_programs(*problem.workload, configuration).at(0);
  };

  EXPECT_LT(build(program(1)).code.size(), build(program(16)).code.size());
  EXPECT_THAT(program(0).source, Not(HasSubstr("#pragma unroll")));
}

}  // namespace
}  // namespace portune::devices::cuda
