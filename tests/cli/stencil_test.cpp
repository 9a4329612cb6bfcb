// Stencils as users meet them: through the program, on PoCL.

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/arrays/npy.hpp"
#include "core/arrays/pgm.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Property;
using ::testing::StartsWith;

constexpr const char* drift = R"(#pragma imcl grid(in, out)
#pragma imcl boundary_cond(in:clamped)
void drift(Image<int> in, Image<int> out, int weight[2], int modulus) {
    out[idx][idy] = (weight[0] * in[idx + 1][idy - 2] + weight[1] * in[idx][idy + 1]) % modulus;
}
)";

class StencilCommands : public ::testing::Test {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return m_folder / name; }
  std::string write(const std::string& name, std::string_view text) {
    return m_folder.write(name, text);
  }

  static nlohmann::json printed_by(const Finished& finished) {
    EXPECT_EQ(finished.status, 0) << finished.err;
    return nlohmann::json::parse(finished.out);
  }

  static void expect_refused(const Words& arguments, const std::string& message) {
    const Finished finished = run_portune(arguments);
    EXPECT_EQ(finished.status, 2) << finished.err;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }

  static void expect_all_right(const Tuning& tuning, const Words& options) {
    const Finished finished = tuning.tune(options);
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(tuning.results(),
                AllOf(Not(IsEmpty()), Each(Property(&StoredResult::verdict, "ok"))));
  }

 private:
  TemporaryFolder m_folder;
};

TEST_F(StencilCommands, TheExampleIsTunedAsItIs) {
  expect_all_right(Tuning(source_path("examples/stencils/smooth.imcl")),
                   {"--size", "70x9", "--budget", "1"});
}

TEST_F(StencilCommands, EveryCommandShowsAFaultsPlaceOnce) {
  const std::string file = write("bad.imcl", R"(#pragma imcl grid(out)
void bad(Image<float> out) {
    out[idx][idy] = missing;
})");
  for (const char* command : {"compile", "space", "tune", "run"}) {
    const Finished finished = run_portune({command, file});
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.err, StartsWith("portune: " + file + ":3:21: ")) << command;
  }
}

TEST_F(StencilCommands, FlagsThatDoNotSuitTheProblemAreRefused) {
  const std::string t1 = source_path("examples/reduction/reduction.json");
  expect_refused({"space", t1, "--arg", "n=1"}, "--arg is for workloads");
  expect_refused({"space", "stencils/heat", "--arg", "rate"}, "not of the form name=value");
  expect_refused({"space", "stencils/heat", "--arg", "rat=1"}, "did you mean 'rate'?");
  expect_refused({"space", path("absent.imcl")}, "there is no such file");
  expect_refused({"compile", t1}, "holds no stencil");
  expect_refused({"compile", "stencils/life", "--size", "steps=2", "-o", path("out")},
                 "one launch");
  expect_refused({"run", "stencils/heat", "--outputs", path("out"), "--outputs-as", "pgm"},
                 "two-dimensional");
}

TEST_F(StencilCommands, StepsAreSplitOverARankThatLacksTheFiles) {
  constexpr int width = 21;
  constexpr int height = 13;
  std::vector<int> image(std::size_t{width} * height);
  std::string picture = "P5 21 13 255\n";
  for (std::size_t i = 0; i < image.size(); ++i) {
    image[i] = static_cast<int>(i * i % 251);
    picture += static_cast<char>(image[i]);
  }
  write("root/drift.imcl", drift);
  write("root/start.pgm", picture);
  write("other/empty", "");
  const Words job{build_path("bin/portune"),
                  "run",
                  "drift.imcl",
                  "--input",
                  "in=start.pgm",
                  "--arg",
                  "weight=3,5",
                  "--arg",
                  "modulus=1009",
                  "--size",
                  "steps=4",
                  "--devices",
                  "cpu",
                  "--cpu-parts",
                  "1,1",
                  "--split",
                  "2,1",
                  "--outputs",
                  "out",
                  "--outputs-as",
                  "npy",
                  "--json"};

  const nlohmann::json report =
      printed_by(run(mpirun(1, {"--wdir", path("root")}) + job +
                     Words{":", "-n", "1", "--wdir", path("other")} + job));

  for (int step = 0; step < 4; ++step) {
    const auto at = [before = image](int x, int y) {
      const int index = std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1);
      return before.at(static_cast<std::size_t>(index));
    };
    std::ranges::generate(image, [&, i = -1]() mutable {
      ++i;
      return (3 * at(i % width + 1, i / width - 2) + 5 * at(i % width, i / width + 1)) % 1009;
    });
  }
  EXPECT_EQ(report["status"], "ok");
  EXPECT_EQ(report["nodes"], 2);
  const Array result = read_npy(read_file(path("root/out/out.npy")));
  EXPECT_THAT(result.shape, ElementsAre(height, width));
  EXPECT_THAT(result.elements<int>(), ::testing::ElementsAreArray(image));
}

TEST_F(StencilCommands, ABlinkerTurnsInThePictureThatRunWrites) {
  const std::string start = write("start.pgm", "P2 3 3 1  0 0 0  1 1 1  0 0 0");

  const Finished finished =
      run_portune({"run", "stencils/life", "--input", "cells=" + start, "--size", "steps=3",
                   "--devices", "cpu", "--outputs", path("out"), "--outputs-as", "pgm"});

  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("takes --arg swap=cells:next by default"));
  const Array picture = read_pgm(read_file(path("out/next.pgm")));
  EXPECT_THAT(picture.elements<std::uint8_t>(), ElementsAre(0, 1, 0, 0, 1, 0, 0, 1, 0));
}

TEST_F(StencilCommands, CompileShowsWhatTheAnalysisFound) {
  const std::string file = write("drift.imcl", drift);

  const nlohmann::json found = printed_by(run_portune({"compile", file, "--json"}));

  EXPECT_EQ(found["arguments"][0]["footprint"], R"({"x": [0, 1], "y": [-2, 1]})"_json);
  EXPECT_EQ(found["arguments"][0]["halo"], 2);
  EXPECT_EQ(found["configurations"], printed_by(run_portune({"space", file}))["valid"]);
  EXPECT_THAT(run_portune({"compile", file}).out, HasSubstr("read at x 0..1, y -2..1; clamped"));
}

TEST_F(StencilCommands, AnExportIsVerifiedAgainstTheStencil) {
  ASSERT_EQ(run_portune({"compile", "stencils/separable", "--size", "37x11", "--arg",
                         "down=1,2,3,4,5", "-o", path("out")})
                .status,
            0);
  const Tuning tuning(path("out/separable.json"));
  expect_all_right(tuning, {"--budget", "1"});

  std::string weights = read_file(path("out/separable.down.bin"));
  std::ranges::rotate(weights, weights.begin() + sizeof(float));
  write("out/separable.down.bin", weights);
  EXPECT_EQ(tuning.tune({"--budget", "1"}).status, 1);
  EXPECT_THAT(tuning.results().back().verdict(), StartsWith("wrong_result"));
}

TEST_F(StencilCommands, AnExportReplacesOnlyAnEarlierOne) {
  const Words command{"compile", "stencils/blur", "--size", "tiny", "-o", path("out")};
  EXPECT_EQ(run_portune(command).status, 0);
  EXPECT_EQ(run_portune(command).status, 0);

  write("out/blur.cl", "// By hand\n");
  expect_refused(command, "blur.cl exists");
  EXPECT_EQ(read_file(path("out/blur.cl")), "// By hand\n");
}

TEST_F(StencilCommands, BenchRunsTheWholeSuite) {
  const Finished finished = run_portune({"bench", "stencils", "--size", "tiny", "--budget", "1",
                                         "--devices", "cpu", "-o", path("night.h5")});

  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  for (const std::string name :
       {"blur", "convolution", "harris", "heat", "life", "separable", "sobel"}) {
    EXPECT_THAT(finished.out, HasSubstr("stencils/" + name));
  }
}

}  // namespace
}  // namespace portune::testing
