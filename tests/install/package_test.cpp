#include <gmock/gmock.h>

#include "tests/install/output_of.hpp"

namespace portune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(DebianPackage, HasItsFilesAndItsDependencies) {
  if (!std::filesystem::exists("/usr/bin/dpkg-shlibdeps")) {
    GTEST_SKIP() << "dpkg-dev is not installed";
  }
  const TemporaryFolder folder;
  output_of({PORTUNE_CPACK, "--config", build_path("CPackConfig.cmake"), "-B", folder.path(), "-D",
             "CPACK_DEBIAN_FILE_NAME=portune.deb", "-D",
             "CPACK_PACKAGE_CONTACT=A site <root@localhost>"});
  const std::string package = folder / "portune.deb";
  EXPECT_EQ(output_of({"dpkg-deb", "--field", package, "Maintainer"}), "A site <root@localhost>\n");

  const std::string depends = output_of({"dpkg-deb", "--field", package, "Depends"});
  for (const char* needed : {"openmpi-bin", "pocl-opencl-icd | opencl-icd", "libopenmpi", "libhdf5",
                             "libhwloc", "libfmt", "ocl-icd-libopencl1"}) {
    EXPECT_THAT(depends, HasSubstr(needed));
  }
  EXPECT_THAT(depends, Not(HasSubstr("-dev")));
  EXPECT_THAT(output_of({"dpkg-deb", "--info", package, "triggers"}), HasSubstr("ldconfig"));

  const std::string contents = output_of({"dpkg-deb", "--contents", package});
  for (const std::string file :
       {"bin/portune", "include/portune/plugin.hpp", "lib/portune/portune-executor",
        "lib/portune/portune-stencil.so", "lib/portune/workloads/rodinia/hotspot.so",
        "share/bash-completion/completions/portune", "share/cmake/portune/portune-config.cmake",
        "share/doc/portune/copyright", "share/doc/portune/docs/installing.md",
        "share/man/man1/portune.1.gz", "share/zsh/vendor-completions/_portune"}) {
    EXPECT_THAT(contents, HasSubstr(" ./usr/" + file + "\n"));
  }
  EXPECT_THAT(contents, AllOf(ContainsRegex("-rwxr-xr-x root/root[^\n]*/nightly.sh\n"),
                              HasSubstr("/libportune.so.1\n"), Not(ContainsRegex(" \\./[^u\n]"))));
}

}  // namespace
}  // namespace portune::testing
