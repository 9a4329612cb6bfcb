#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "core/space/space.hpp"
#include "core/workload/program_text.hpp"
#include "devices/cuda/nvrtc.hpp"
#include "tests/suites/loaded_workload.hpp"
#include "tests/suites/sample.hpp"
#include "tests/suites/tuning.hpp"
#include "tests/support/split_rig.hpp"
#include "worker/executor/load_problem.hpp"
#include "worker/executor/preview.hpp"
#include "worker/problems/survey.hpp"

namespace portune::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* gemm = "blas/gemm";
/// Each side passes a period of the inputs, and is a multiple of no vector.
constexpr const char* odd_shape = "67x133x139";
/// Rows are whole vectors, but no side is whole tiles.
constexpr const char* aligned_shape = "70x76x132";

constexpr const char* transposing = "not packed and transpose_a and tile_m * tile_n <= 4096";
constexpr const char* sliced = "not packed and not transpose_a and slices > 1";
constexpr const char* packing = "packed and tile_m == 64 and tile_n == 64 and item_n == 32";

Values gemm_configuration(const std::string& shape, const std::string& condition) {
  return one_where(LoadedWorkload(gemm, shape).space(), condition);
}

/// The outcomes of one build, under every split of K.
std::vector<std::string> tune_splits(const std::string& problem, const std::string& shape,
                                     const std::string& condition) {
  const std::vector<std::string> names = names_of(LoadedWorkload(gemm, shape).space().parameters);
  const std::string pins = to_text(names, gemm_configuration(shape, condition));
  return tune({problem, "--size", shape, "--set", pins.substr(0, pins.find(" split_k"))});
}

struct Operands {
  explicit Operands(const std::string& shape) {
    const LoadedWorkload loaded(gemm, shape);
    const Declaration declaration = loaded.workload().declare();
    const worker::HostData data =
        worker::reference_of(loaded.workload(), declaration,
                             worker::initial_data(loaded.workload(), declaration))
            .data;
    a = elements_of<float>(data[0]);
    b = elements_of<float>(data[1]);
    c = elements_of<float>(data[2]);
  }

  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> c;
};

TEST(GemmReference, IsThePlainProductAndNoTermIsZero) {
  constexpr std::size_t m = 130;
  constexpr std::size_t n = 141;
  constexpr std::size_t k = 19;
  const Operands operands("130x141x19");
  std::vector<double> plain(m * n);
  for (std::size_t i = 0; i < m * n * k; ++i) {
    const std::size_t element = i / k;
    plain[element] +=
        double{operands.a[element / n * k + i % k]} * operands.b[i % k * n + element % n];
  }
  EXPECT_EQ(std::vector<double>(operands.c.begin(), operands.c.end()), plain);
  EXPECT_THAT(operands.a, Each(Not(0.0F)));
  EXPECT_THAT(operands.b, Each(Not(0.0F)));
}

TEST(GemmReference, NoOrderOfSummationRoundsAtTheLongestK) {
  const Operands operands("1x1x2097152");
  double magnitudes = 0;
  for (std::size_t k = 0; k < operands.a.size(); ++k) {
    magnitudes += std::abs(operands.a[k] * operands.b[k]);
  }
  EXPECT_LE(magnitudes, 1 << 24);
}

TEST(GemmReference, RoundingEitherOperandToTf32ChangesEveryElement) {
  constexpr std::size_t side = 70;
  constexpr std::size_t depth = 1024;
  const auto tf32 = [](float value) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000U) & ~0x1FFFU);
  };
  const Operands operands("70x70x1024");
  for (std::size_t element = 0; element < side * side; ++element) {
    double with_a_rounded = 0;
    double with_b_rounded = 0;
    for (std::size_t k = 0; k < depth; ++k) {
      const float a = operands.a[element / side * depth + k];
      const float b = operands.b[k * side + element % side];
      with_a_rounded += double{tf32(a)} * b;
      with_b_rounded += double{a} * tf32(b);
    }
    ASSERT_NE(with_a_rounded, operands.c[element]);
    ASSERT_NE(with_b_rounded, operands.c[element]);
  }
}

TEST(GemmReference, NoTwoRowsOrColumnsOfALargeProductAreAlike) {
  for (const char* shape : {"2000x8x64", "8x2000x64"}) {
    const bool by_rows = shape[0] == '2';
    const Operands operands(shape);
    std::vector<std::vector<float>> lines(2000);
    for (std::size_t i = 0; i < operands.c.size(); ++i) {
      lines[by_rows ? i / 8 : i % 2000].push_back(operands.c[i]);
    }
    std::ranges::sort(lines);
    EXPECT_EQ(std::ranges::adjacent_find(lines), lines.end()) << shape;
  }
}

TEST(GemmSpace, OneProgramServesEveryShapeAndTheDefaultIsAlwaysValid) {
  const auto source_at = [](const std::string& shape) {
    const LoadedWorkload loaded(gemm, shape);
    const Values defaults = default_of(loaded.space());
    EXPECT_TRUE(Space(loaded.space()).find(defaults)) << shape;
    return final_programs(loaded.workload(), {loaded.space().parameters, defaults}).at(0).source;
  };
  for (const char* shape : {"1x1x1", "32768", "1x512x2097152", "2097152x3x5"}) {
    EXPECT_EQ(source_at(shape), source_at("tiny"));
  }
}

TEST(GemmSpace, EverySplitHasRoomForItsPartialProducts) {
  constexpr std::int64_t plane = std::int64_t{700} * 504;
  const LoadedWorkload loaded(gemm, "700x501x9000");
  const Declaration declaration = loaded.workload().declare();
  const Space space(loaded.space());
  for (PointIndex point = 0; point < space.size(); ++point) {
    const std::vector<Launch> launches = worker::launches_in(
        loaded.workload(), declaration, space.at(point), {}, {0, 700}, {0, 700});
    EXPECT_LE(launches.at(0).groups.y * plane, declaration.buffers.at(3).length);
  }
}

TEST(GemmSpace, ShapesPastTheLimitsAreRefused) {
  for (const auto& [shape, complaint] :
       {std::pair{"1x1x2097153", "k is 2097153, and must be from 1 to 2097152"},
        std::pair{"40000x40000x1", "m x n must be at most"}}) {
    const Finished finished = run_portune({"space", gemm, "--size", shape});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(complaint));
  }
}

TEST(Gemm, EachKernelIsRightInAnyPartOfTheRows) {
  for (const char* shape : {odd_shape, aligned_shape, "67x1x1"}) {
    std::vector<Values> configurations;
    for (const char* kernel : {transposing, sliced, packing}) {
      configurations.push_back(
          gemm_configuration("tiny", std::string(kernel) + " and split_k == 1"));
      configurations.back().back() = shape == odd_shape ? 4 : 1;
    }
    SplitRig rig;
    orchestrator::SplitJob job = rig.open(worker::gather_problem(gemm, {shape}), configurations);
    const std::int64_t m = LoadedWorkload(gemm, shape).workload().declare().extent;
    for (const orchestrator::Split& cut :
         {orchestrator::Split{m - 2, 1, 1}, {1, m - 2, 1}, {1, 1, m - 2}}) {
      job.run(cut, {});
      EXPECT_EQ(job.verify().fault.value_or(""), "") << shape << ::testing::PrintToString(cut);
    }
  }
}

TEST(Gemm, ThePackedKernelAddsUpSeveralSteps) {
  EXPECT_THAT(tune_splits(gemm, "37x70x2100", packing),
              ::testing::AllOf(Not(IsEmpty()), Each("ok")));
}

TEST(Gemm, ALostTermFailsEverySplit) {
  const std::string right = "min(first_k + share, k)";
  std::string library = read_file(build_path("lib/portune/workloads/blas/gemm.so"));
  library.replace(library.find(right), right.size(), "min(first_k+share, k-1)");
  TemporaryFolder folder;
  EXPECT_THAT(tune_splits(folder.write("faulty.so", library), "37x70x2100", packing),
              ::testing::AllOf(Not(IsEmpty()), Each(StartsWith("wrong_result"))));
}

TEST(Gemm, OclgrindFindsNoRaceOrStrayAccess) {
  for (const auto& [shape, kernel] :
       {std::pair{"9x13x67", transposing}, {"9x12x68", sliced}, {"9x37x131", packing}}) {
    const Values configuration =
        gemm_configuration(shape, std::string(kernel) + " and split_k > 1");
    const PointIndex point = Space(LoadedWorkload(gemm, shape).space()).find(configuration).value();
    const Finished finished = run(
        {"env", "oclgrind", "--data-races", "--local-mem-size", "262144", "--max-errors", "3",
         "--num-threads", "1", build_path("tests/run_once"), gemm, shape, std::to_string(point)});
    EXPECT_THAT(finished.out, HasSubstr("ran on Oclgrind"));
    EXPECT_EQ(finished.err, "") << kernel;
  }
}

TEST(GemmInCuda, BuildsWithAndWithoutAsynchronousCopiesAndSpillsNothing) {
  const ProblemBundle bundle = worker::gather_problem(gemm, {"tiny"});
  const Problem problem = worker::load_problem(bundle, Language::cuda);
  const SpaceDefinition& space = problem.description.space;
  for (const int capability : {75, 90}) {
    const auto toolchain = devices::cuda::choose_toolchain(13, capability);
    if (!toolchain) {
      GTEST_SKIP() << "NVRTC is not installed";
    }
    std::string log;
    const devices::cuda::Image image = devices::cuda::compile(
        final_programs(*problem.workload, {space.parameters, default_of(space)}).at(0), *toolchain,
        log);
    EXPECT_EQ(image.kernels.at("multiply").private_bytes, 0);
  }
}

TEST(GemmInCuda, IsRightOnARealCard) {
  if (run_portune({"devices", "--devices", "cuda"}).status != 0) {
    GTEST_SKIP() << "there is no CUDA device";
  }
  for (const char* shape : {"259x133x4099", "260x132x4100"}) {
    EXPECT_THAT(tune({gemm, "--size", shape, "--devices", "cuda", "--set", "packed=false",
                      "--strategy", "random", "--budget", "24"}),
                Each("ok"));
  }
}

}  // namespace
}  // namespace portune::testing
