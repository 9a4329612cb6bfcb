#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

#include "tests/suites/loaded_workload.hpp"
#include "tests/support/files.hpp"

namespace portune::testing {
namespace {

LoadedWorkload equalize(const std::string& size) {
  return {build_path("tests/suites/equalize.so"), size};
}

TEST(Equalize, ReferenceGivesEachPixelItsRank) {
  std::vector<std::uint8_t> image{9, 3, 3, 200, 7};
  std::vector<std::uint32_t> histogram(256);
  std::vector<std::uint8_t> equalized(image.size());
  const auto host = [](auto& values) {
    return HostBuffer(std::as_writable_bytes(std::span(values)));
  };

  equalize("5").workload().reference(std::vector{host(image), host(histogram), host(equalized)});

  EXPECT_THAT(equalized, ::testing::ElementsAre(204, 102, 102, 255, 153));
}

}  // namespace
}  // namespace portune::testing
