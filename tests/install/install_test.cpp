#include <gmock/gmock.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/suites/tuning.hpp"

namespace portune::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

void cmake(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), PORTUNE_CMAKE);
  const Finished finished = run(arguments);
  if (finished.status != 0) {
    throw std::runtime_error(finished.out + finished.err);
  }
}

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

  [[nodiscard]] fs::path prefix() const { return m_folder / "prefix"; }
  [[nodiscard]] fs::path program() const { return prefix() / "bin/portune"; }

  void expect_to_build_and_tune(const fs::path& project, const std::string& library) const {
    const fs::path build = m_folder / "build";
    cmake({"-S", project, "-B", build, "-G", PORTUNE_GENERATOR,
           std::string("-DCMAKE_CXX_COMPILER=") + PORTUNE_CXX_COMPILER,
           "-DCMAKE_PREFIX_PATH=" + prefix().string()});
    cmake({"--build", build});
    EXPECT_THAT(tune({build / library, "--size", "tiny", "--budget", "3"}, program()),
                AllOf(Not(IsEmpty()), Each(std::string("ok"))));
  }

 private:
  TemporaryFolder m_folder;
};

TEST_F(Installation, HoldsTheBuiltInWorkloads) {
  EXPECT_THAT(run({program(), "list"}).out, HasSubstr("rodinia/hotspot"));
}

TEST_F(Installation, BuildsAndTunesTheExamplePlugin) {
  expect_to_build_and_tune(source_path("examples/equalize"), "equalize.so");
}

TEST_F(Installation, BuildsAndTunesTheWorkloadInTheGuide) {
  const std::string guide = read_file(source_path("docs/workloads.md"));
  TemporaryFolder project;
  project.write("CMakeLists.txt", code_block(guide, "cmake"));
  project.write("scale.cl", code_block(guide, "c"));
  project.write("scale.cpp", code_block(guide, "cpp"));
  expect_to_build_and_tune(project.path(), "scale.so");
}

}  // namespace
}  // namespace portune::testing
