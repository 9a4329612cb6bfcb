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

TEST(Equalize, ASplitRunAddsUpThePartsHistograms) {
  const LoadedWorkload loaded = equalize("1001");
  EXPECT_EQ(loaded.run_split({{{0, 300}, {32, true, 4}},
                              {{300, 301}, {64, false, 16}},
                              {{301, 1001}, {32, true, 16}}}),
            loaded.expected());
}

}  // namespace
}  // namespace portune::testing
