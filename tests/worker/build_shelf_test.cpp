#include "worker/executor/build_shelf.hpp"

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace portune::worker {
namespace {

TEST(BuildShelf, ServesAllCompilersOfOneClassAndNoOther) {
  const testing::TemporaryFolder scratch;
  BuildShelf(scratch.path(), {.model = "A"}).keep("label", {.binaries = {{"program", "code"}}});
  const BuildShelf shelf(scratch.path(), {.model = "A"});
  EXPECT_EQ(shelf.find("label").value().binaries.at("program"), "code");
  EXPECT_FALSE(shelf.find("other"));
  EXPECT_FALSE(BuildShelf(scratch.path(), {.model = "B"}).find("label"));
}

TEST(BuildShelf, LabelsByAllThatIsCompiledAndNotByTheNumberOfSteps) {
  const auto label = [](const Program& program, const std::vector<Launch>& stand_ins = {}) {
    return shelf_label({&program, 1}, stand_ins);
  };
  const Program program{.source = "text"};
  const Launch narrow{.kernel = "run", .group_size = {8}};
  const Launch wide{.kernel = "run", .group_size = {16}};
  EXPECT_EQ(label(program, {narrow}), label(program, {narrow, narrow}));
  EXPECT_NE(label(program, {narrow}), label(program, {wide}));
  EXPECT_NE(label(program), label({.source = "text "}));
  EXPECT_NE(label(program), label({.source = "text", .options = {"-DN=2"}}));
}

}  // namespace
}  // namespace portune::worker
