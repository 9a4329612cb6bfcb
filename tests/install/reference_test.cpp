// The manual page and bash's completion, as the build leaves them for installing.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/install/output_of.hpp"

namespace portune::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::UnorderedElementsAre;

Words words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

class Completion : public ::testing::Test {
 protected:
  Completion() {
    for (const char* file : {"blur.cl", "blur.h5", "blur.json", "blurs/wide.imcl"}) {
      m_folder.write(file, "");
    }
  }

  /// For the last of the words, which are taken apart as bash does it.
  [[nodiscard]] Words offers(const Words& words) const {
    const std::string script = R"(cd "$1" && . "$0" && COMP_WORDS=("${@:2}") &&
        COMP_CWORD=$(($# - 2)) && _portune && echo "${COMPREPLY[@]}")";
    return words_in(output_of(Words{"bash", "-c", script,
                                    build_path("share/bash-completion/completions/portune"),
                                    m_folder.path(), build_path("bin/portune")} +
                              words));
  }

 private:
  TemporaryFolder m_folder;
};

TEST_F(Completion, OffersCommandsAndTheirFlags) {
  EXPECT_THAT(offers({"tr"}), ElementsAre("train"));
  EXPECT_THAT(offers({"--v"}), ElementsAre("--version"));
  EXPECT_THAT(offers({"tune", "--time"}), UnorderedElementsAre("--time-limit", "--timeout"));
  EXPECT_THAT(offers({"tune", "blur.json", ""}), IsSupersetOf({"-o", "--budget"}));
  EXPECT_THAT(offers({"nonsense", ""}), IsEmpty());
}

TEST_F(Completion, OffersTheValuesOfFlags) {
  EXPECT_THAT(offers({"export", "--format", ""}), IsSupersetOf({"csv", "t4", "header"}));
  EXPECT_THAT(offers({"export", "--format", "=", "h"}), ElementsAre("header"));
  EXPECT_THAT(offers({"tune", "--strategy", "ex"}), ElementsAre("exhaustive"));
  EXPECT_THAT(offers({"tune", "--budget", ""}), IsEmpty());
}

TEST_F(Completion, OffersBuiltInWorkloadsAndSuites) {
  EXPECT_THAT(offers({"tune", "--set", "a", "=", "1", "--json", "rodinia/hot"}),
              UnorderedElementsAre("rodinia/hotspot", "rodinia/hotspot3D"));
  EXPECT_THAT(offers({"run", "synthetic/"}), Contains("synthetic/star"));
  EXPECT_THAT(offers({"bench", "s"}), UnorderedElementsAre("stencils", "synthetic"));
}

TEST_F(Completion, OffersFoldersAndTheFilesThatSuit) {
  EXPECT_THAT(offers({"tune", "blu"}), UnorderedElementsAre("blur.json", "blurs"));
  EXPECT_THAT(offers({"tune", "blurs/"}), ElementsAre("blurs/wide.imcl"));
  EXPECT_THAT(offers({"tune", "-o", "blur."}), ElementsAre("blur.h5"));
  EXPECT_THAT(offers({"init", "blur."}), ElementsAre("blur.cl"));
  EXPECT_THAT(offers({"report", "blur.h5", "blur.h"}), ElementsAre("blur.h5"));
  EXPECT_THAT(offers({"run", "--input", "in", "=", "blur.c"}), ElementsAre("blur.cl"));
  EXPECT_THAT(offers({"run", "--outputs", "b"}), ElementsAre("blurs"));
}

std::string rendered_manual() {
  const Finished shown = run({"env", "LC_ALL=C.UTF-8", "MANWIDTH=80", "man", "--warnings",
                              "--local-file", build_path("share/man/man1/portune.1")});
  EXPECT_EQ(shown.err, "");
  return shown.out;
}

TEST(ManualPage, HasEachFlagThatACommandsHelpHas) {
  const std::string page = rendered_manual();
  const Words commands = words_in(
      output_of({"sh", "-c", R"("$0" __complete '' | cut -f1)", build_path("bin/portune")}));
  ASSERT_THAT(commands, Contains("tune"));
  for (const std::string& command : commands) {
    const std::size_t heading = page.find("\n   " + command + "\n");
    ASSERT_NE(heading, std::string::npos) << command;
    const std::string section = page.substr(heading, page.find("Example", heading) - heading);
    for (const std::string& flag : words_in(output_of(
             {"sh", "-c",
              R"("$0" "$1" --help | sed -nE '/--help/d; s/^  (-.,)? ?(--[a-z-]+).*/\2/p')",
              build_path("bin/portune"), command}))) {
      EXPECT_THAT(section, HasSubstr(flag)) << command;
    }
  }
}

TEST(ManualPage, HasEachVariableThatTheCodeReadsByName) {
  const std::string page = rendered_manual();
  const std::string script = R"(cd "$0" &&
      grep -rhoP 'environment_variable\("\K\w+' analysis cli core devices orchestrator store worker |
      grep -v '^OMPI_\|^OCLGRIND_')";  // mpirun and portune itself set those.
  for (const std::string& variable : words_in(output_of({"sh", "-c", script, source_path("")}))) {
    EXPECT_THAT(page, HasSubstr(variable));
  }
}

}  // namespace
}  // namespace portune::testing
