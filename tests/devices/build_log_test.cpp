#include "devices/build_log.hpp"

#include <gmock/gmock.h>

#include "devices/icd_list.hpp"

namespace portune::devices {
namespace {

TEST(BuildLog, TheFirstErrorWinsOverAWarningThatQuotesOne) {
  EXPECT_EQ(first_error("k.cl:1:9: warning: unused variable 'error'\n"
                        "k.cl:2:3: error: expected ';'\n"
                        "k.cl:7:1: error: expected '}'\n"),
            "k.cl:2:3: error: expected ';'");
}

TEST(BuildLog, WithoutAnErrorTheFirstWordsServe) {
  EXPECT_EQ(first_error("\nCannot find symbol sine in kernel library\n"),
            "Cannot find symbol sine in kernel library");
  EXPECT_EQ(first_error(""), "");
}

TEST(BuildLog, AnEndlessLineIsCut) {
  EXPECT_EQ(first_error("error: " + std::string(10'000, 'x')).size(), 400U);
}

TEST(BuildLog, TooMuchLocalMemoryIsToldFromOtherErrors) {
  EXPECT_TRUE(
      exceeds_device("ptxas error   : Entry function 'k' uses too much shared data "
                     "(0x10004 bytes, 0xc000 max)"));
  EXPECT_TRUE(exceeds_device("error: local memory (131072) exceeds limit (65536) in 'k'"));
  EXPECT_FALSE(exceeds_device("error: local memory cannot be initialised"));
}

TEST(BuildLog, RegistersAreThoseOfTheHungriestKernel) {
  EXPECT_EQ(registers_used("ptxas info    : Used 32 registers, 380 bytes cmem[0]\n"
                           "ptxas info    : Used 72 registers, used 1 barriers\n"
                           "ptxas info    : Used 8 registers\n"),
            72);
  EXPECT_EQ(registers_used("Used many registers"), std::nullopt);
}

TEST(IcdList, IsPutTogetherAgainAfterTheLoaderHasCutIt) {
  using namespace std::string_view_literals;
  EXPECT_EQ(uncut_icd_list("A=1\0OCL_ICD_FILENAMES=cpu.so\0gpu.so\0fpga.so\0B=2\0"sv),
            "cpu.so:gpu.so:fpga.so");
  EXPECT_EQ(uncut_icd_list("OCL_ICD_FILENAMES=cpu.so:gpu.so\0"sv), "cpu.so:gpu.so");
  EXPECT_EQ(uncut_icd_list("A=1\0stray\0"sv), std::nullopt);
}

}  // namespace
}  // namespace portune::devices
