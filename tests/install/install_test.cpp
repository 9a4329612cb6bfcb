#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/install/output_of.hpp"
#include "tests/suites/tuning.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

void cmake(const Words& arguments) { output_of(Words{PORTUNE_CMAKE} + arguments); }

/// The first fenced block in that language.
std::string code_block(const std::string& page, const std::string& language) {
  const std::string opening = "```" + language + "\n";
  const std::string rest = page.substr(page.find(opening)).substr(opening.size());
  return rest.substr(0, rest.find("```"));
}

class Installation : public ::testing::Test {
 protected:
  /// It is moved, to show that nothing in it names its own place.
  Installation() {
    cmake({"--install", build_path(""), "--prefix", m_folder / "staged"});
    fs::rename(m_folder / "staged", prefix());
  }

  [[nodiscard]] fs::path prefix() const { return m_folder / "my prefix"; }
  [[nodiscard]] fs::path guides() const { return prefix() / "share/doc/portune"; }
  [[nodiscard]] fs::path program() const { return prefix() / "bin/portune"; }

  /// Returns the build folder.
  [[nodiscard]] fs::path build(const fs::path& project, const Words& settings = {}) const {
    fs::path folder = m_folder / "build";
    // A library with sanitizers needs them in the program too.
    cmake(Words{"-S", project, "-B", folder, "-G", PORTUNE_GENERATOR,
                std::string("-DCMAKE_CXX_COMPILER=") + PORTUNE_CXX_COMPILER,
                std::string("-DCMAKE_EXE_LINKER_FLAGS=") + PORTUNE_CXX_FLAGS,
                "-DCMAKE_PREFIX_PATH=" + prefix().string()} +
          settings);
    cmake({"--build", folder});
    return folder;
  }

  void expect_to_build_and_tune(const fs::path& project, const std::string& library) const {
    EXPECT_THAT(tune({build(project) / library, "--size", "tiny", "--budget", "3"}, program()),
                AllOf(Not(IsEmpty()), Each(std::string("ok"))));
  }

 private:
  TemporaryFolder m_folder;
};

TEST_F(Installation, HoldsTheBuiltInWorkloads) {
  // Only tuning polybench needs Clang.
  EXPECT_THAT(run({"env", "PATH=/nowhere", program(), "list"}).out,
              AllOf(HasSubstr("rodinia/hotspot"), HasSubstr("stencils/blur"),
                    HasSubstr("configurations at n=800")));
  EXPECT_THAT(tune({"polybench/lu", "--size", "tiny", "--budget", "1"}, program()),
              ::testing::ElementsAre("ok"));
}

TEST_F(Installation, FindsItsPartsThroughASymbolicLink) {
  const TemporaryFolder elsewhere;
  fs::create_symlink(program(), elsewhere / "tuner");
  EXPECT_THAT(output_of({elsewhere / "tuner", "space", "rodinia/nn"}), HasSubstr("valid"));
}

TEST_F(Installation, NamesNeitherTheCheckoutNorTheBuildTree) {
  // Debugging information, which only binaries have, may name them.
  EXPECT_EQ(run({"grep", "-rlIF", "-e", source_path("core"), "-e", build_path(""), prefix()}).out,
            "");
  for (const char* binary : {"bin/portune", "lib/portune/portune-executor"}) {
    EXPECT_THAT(output_of({"readelf", "--dynamic", prefix() / binary}), Not(HasSubstr("PATH)")));
  }
}

TEST_F(Installation, HasHeadersThatEachCompileAlone) {
  Words cpp{PORTUNE_CXX_COMPILER, "-std=c++20", "-xc++"};
  Words c{PORTUNE_C_COMPILER, "-std=c99", "-xc"};
  TemporaryFolder sources;
  for (const fs::path& header : fs::directory_iterator(prefix() / "include/portune")) {
    if (header.extension() != ".f90") {
      const std::string name = header.filename();
      (header.extension() == ".h" ? c : cpp)
          .push_back(sources.write(name, "#include <portune/" + name + ">\n"));
    }
  }
  for (const Words& command : {cpp, c}) {
    EXPECT_NO_THROW(output_of(command + Words{"-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic",
                                              "-Werror", "-I", prefix() / "include"}));
  }
}

TEST_F(Installation, RefusesAPluginOfAnotherVersionOrStandardLibrary) {
  const auto refusal_of = [&](const std::string& source) {
    TemporaryFolder folder;
    output_of({PORTUNE_CXX_COMPILER, "-std=c++20", "-shared", "-fPIC", "-I", prefix() / "include",
               folder.write("odd.cpp", source), "-o", folder / "odd.so"});
    const Finished refused = run({program(), "space", folder / "odd.so"});
    EXPECT_EQ(refused.status, 2);
    return refused.err;
  };
  EXPECT_THAT(refusal_of("int portune_workload = 4;"), HasSubstr("plug-in version 4"));
  EXPECT_THAT(refusal_of(R"(
      #define _GLIBCXX_USE_CXX11_ABI 0
      #include <portune/plugin.hpp>
      portune::loader::PluginEntry portune_workload;)"),
              HasSubstr("another C++ standard library"));
}

TEST(Subproject, LeavesNamesAndTheBuildTypeToItsParent) {
  TemporaryFolder project;
  project.write("gemm.cpp", "");
  project.write("CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.25)
      project(parent LANGUAGES CXX)
      add_subdirectory("${PORTUNE}" portune EXCLUDE_FROM_ALL)
      portune_add_workload(gemm gemm.cpp)
      add_executable(application gemm.cpp)
      target_link_libraries(application PRIVATE portune::runtime)
      message(STATUS "The build type is '${CMAKE_BUILD_TYPE}'"))");
  EXPECT_THAT(output_of({PORTUNE_CMAKE, "-S", project.path(), "-B", project / "build", "-G",
                         PORTUNE_GENERATOR, "-DPORTUNE=" + source_path("").string()}),
              HasSubstr("The build type is ''"));
}

TEST_F(Installation, BuildsAndTunesTheExamplePlugin) {
  expect_to_build_and_tune(guides() / "examples/equalize", "equalize.so");
}

TEST_F(Installation, BuildsAndTunesTheWorkloadInTheGuide) {
  const std::string guide = read_file(source_path("docs/workloads.md"));
  TemporaryFolder project;
  project.write("CMakeLists.txt", code_block(guide, "cmake"));
  project.write("scale.cl", code_block(guide, "c"));
  project.write("scale.cpp", code_block(guide, "cpp"));
  expect_to_build_and_tune(project.path(), "scale.so");
}

TEST_F(Installation, BuildsTheMpiExampleWhichRebalancesAndGetsItsResultRight) {
  const Words heat{build(source_path("examples/heat")) / "heat",
                   source_path("examples/heat/speeds.csv"), "slow", "fast", "slow"};
  // Sanitizers would report what MPI leaks.
  EXPECT_THAT(output_of(Words{"env", "ASAN_OPTIONS=detect_leaks=0"} + mpirun(3) + heat),
              ::testing::MatchesRegex("step 0: rows [0-9]+ [78][0-9][0-9] [0-9]+\n"
                                      "(step [0-9]+: rows [0-9 ]+\n)+"
                                      "the result equals that of one rank\n"));
}

TEST_F(Installation, BuildsTheLookupExamplesWhichRunWhatWasTuned) {
  const Tuning tuning(source_path("examples/transpose/transpose.json"));
  ASSERT_EQ(
      tuning
          .tune({"--size", "64", "--set", "tile=32", "--set", "group_rows=4", "--set", "staged=1"})
          .status,
      0);
  const fs::path folder =
      build(source_path("examples/lookup"), {"-DRESULTS=" + tuning.output().string()});
  const fs::path kernel = source_path("examples/transpose/transpose.cl");
  EXPECT_EQ(output_of({"env", "ASAN_OPTIONS=detect_leaks=0", folder / "by_header", kernel, "64"}),
            "-Dtile=32 -Dgroup_rows=4 -Dstaged=1, tuned at n=64 on this device\n"
            "the transpose is right\n");
  EXPECT_EQ(output_of({"env", "ASAN_OPTIONS=detect_leaks=0", folder / "by_runtime", kernel, "100",
                       tuning.output()}),
            "-Dtile=32 -Dgroup_rows=4 -Dstaged=1, not tuned at this size\n"
            "the transpose is right\n");
}

TEST_F(Installation, ServesFortran) {
  TemporaryFolder project;
  fs::copy(source_path("tests/install/every_call.f90"), project.path());
  project.write("CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.25)
      project(every_call LANGUAGES Fortran)
      find_package(portune 0.1 REQUIRED)
      add_executable(every_call every_call.f90)
      target_compile_options(every_call PRIVATE -std=f2008 -Wall -Werror -fcheck=all)
      target_link_libraries(every_call PRIVATE portune::runtime_fortran))");
  const fs::path table = project.write("A100.csv", "tile,scale,layout,time_ms\n8,1.5,rows,2\n");
  EXPECT_EQ(output_of({build(project.path()) / "every_call",
                       source_path("examples/heat/speeds.csv"), table}),
            "2\nT\n2\n"
            "0 800 900 800 100 0 160 its memory cannot hold the smallest share\n"
            "1 450 450 0\n"
            "2\nTT 8 1.5 rows A100 -Dtile=8 -Dscale=1.5 -Dlayout=rows\n");
}

TEST_F(Installation, BuildsTheRuntimeGuidesProgramThroughPkgConfig) {
  TemporaryFolder project;
  project.write("split.cpp", code_block(read_file(source_path("docs/runtime.md")), "cpp"));
  const std::string script = R"(cd "$0" && export PKG_CONFIG_PATH="$1" &&
      pkg-config --cflags --libs portune | xargs "$2" $3 -std=c++17 -Wall -Wextra -Werror split.cpp &&
      ./a.out "$4" fast slow)";
  EXPECT_EQ(
      output_of({"sh", "-c", script, project.path(), prefix() / PORTUNE_LIBDIR / "pkgconfig",
                 PORTUNE_CXX_COMPILER, PORTUNE_CXX_FLAGS, source_path("examples/heat/speeds.csv")}),
      "rank 0: 3648 rows from 0\nrank 1: 448 rows from 3648\n");
}

}  // namespace
}  // namespace portune::testing
