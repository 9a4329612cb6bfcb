// What a launch needs, what that rules out, and the counters that tell of it.

#include <gmock/gmock.h>

#include <cstdlib>

#include "core/counters/occupancy.hpp"
#include "core/workload/padding.hpp"
#include "devices/opencl/register_counts.hpp"
#include "tests/support/tuning.hpp"
#include "worker/executor/resources.hpp"

namespace portune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::Pair;
using ::testing::ThrowsMessage;

constexpr UnitLimits hopper{32, 2048, 32, 65536, 228 << 10, 1024};

DeviceInfo hopper_with(std::uint64_t local_bytes) {
  return {.limits = {.local_bytes = local_bytes}, .unit = hopper};
}

// The numbers are those of NVIDIA's cuda_occupancy.h.
TEST(Occupancy, TheScarcestResourceDecidesInStepsOfItsOwn) {
  EXPECT_EQ(resident_groups(hopper, {.registers = 16}, 32), 32);
  EXPECT_EQ(resident_groups(hopper, {.registers = 32}, 256), 8);
  EXPECT_EQ(resident_groups(hopper, {.registers = 32}, 257), 7);
  EXPECT_EQ(resident_groups(hopper, {.registers = 33}, 256), 6);
  // 51 batches would fit if the registers were one pool.
  EXPECT_EQ(resident_groups(hopper, {.registers = 40}, 96), 16);
  EXPECT_EQ(resident_groups(hopper, {.local_bytes = 28160}, 64), 8);
  EXPECT_EQ(resident_groups(hopper, {.local_bytes = 28161}, 64), 7);
  EXPECT_DOUBLE_EQ(occupancy(hopper, 7, 257), 63.0 / 64);
}

TEST(Occupancy, EachPaddingIsTheLeastThatDropsAGroup) {
  EXPECT_THAT(padding_ladder(hopper_with(48 << 10), 0, 8), ElementsAre(28288, 32384, 38016, 45696));
  EXPECT_THAT(padding_ladder(hopper_with(48 << 10), 40000, 8), ElementsAre(5632));
  EXPECT_THAT(padding_ladder(hopper_with(48 << 10), 0, 2), IsEmpty());
  EXPECT_THAT(padding_ladder(hopper_with(227 << 10), 0, 2), ElementsAre(115840));
  EXPECT_THAT(padding_ladder(hopper_with(227 << 10), 0, 1), IsEmpty());
}

TEST(Resources, AGroupIsRefusedOnlyIfItsRegistersCannotFit) {
  const auto check = [](std::int64_t items, std::optional<std::int64_t> registers) {
    worker::require_resources({.group_size = {items}}, {.registers = registers}, hopper_with(1));
  };
  EXPECT_NO_THROW(check(1024, 64));
  EXPECT_NO_THROW(check(896, 65));
  EXPECT_NO_THROW(check(1024, std::nullopt));
  EXPECT_THAT([&] { check(897, 65); },
              ThrowsMessage<ConfigurationFailure>(HasSubstr("has 65 registers")));
}

TEST(Resources, NvidiaAloneMayCountMoreLocalMemoryThanItOffers) {
  DeviceInfo device = hopper_with(49152);
  const Footprint all_of_it{.local_bytes = 49156};
  EXPECT_THROW(worker::require_resources({}, all_of_it, device), ConfigurationFailure);
  device.device_class.runtime = "NVIDIA CUDA";
  EXPECT_NO_THROW(worker::require_resources({}, all_of_it, device));
  EXPECT_THROW(worker::require_resources({.arguments = {local(49152)}}, all_of_it, device),
               ConfigurationFailure);
}

TEST(Resources, RegistersOutliveTheLogThatNamedThem) {
  const TemporaryFolder cache;
  setenv("CUDA_CACHE_PATH", (cache / "nvidia").c_str(), 1);
  const char* log =
      "ptxas info    : Compiling entry function 'small' for 'sm_90'\n"
      "ptxas info    : Function properties for small\n"
      "ptxas info    : Used 12 registers, used 0 barriers\n"
      "ptxas info    : Compiling entry function 'large' for 'sm_90'\n"
      "ptxas info    : Used 90 registers\n";
  const auto both = ElementsAre(Pair("large", 90), Pair("small", 12));

  EXPECT_THAT(devices::opencl::register_counts(log, "this binary"), both);
  EXPECT_THAT(devices::opencl::register_counts("", "this binary"), both);
  EXPECT_THAT(devices::opencl::register_counts("", "another"), IsEmpty());
  unsetenv("CUDA_CACHE_PATH");
}

TEST(Resources, ConfigurationsThatShareABuildAreJudgedAndCountedEachByItsOwnLaunch) {
  Tuning tuning({.kernel = R"(
      __kernel __attribute__((reqd_work_group_size(8, 1, 1)))
      void run(__global int* out, __global const int* in, __local int* more) {
        volatile __local int own[100];
        own[get_local_id(0)] = in[0];
        out[get_global_id(0)] = own[get_local_id(0)];
      })",
                 .parameters = counting_parameter("p", 4),
                 .arguments = R"(
      {"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": 64, "AccessType": "WriteOnly"},
      {"Name": "in", "Type": "int32", "MemoryType": "Vector", "Size": 10, "AccessType": "ReadOnly"},
      {"Name": "more", "Type": "int32", "MemoryType": "Local", "Size": "[1, 50, 1, 2**30][p]"})",
                 .local_size = "16 if p == 2 else 8"});
  ASSERT_EQ(tuning.tune().status, 0);

  EXPECT_THAT(tuning.verdicts("p"),
              ElementsAre(Pair(0, "ok"), Pair(1, "ok"),
                          Pair(2,
                               "invalid: kernel 'run' cannot run in work-groups of 16x1x1; it "
                               "requires 8x1x1"),
                          Pair(3, HasSubstr("invalid: needs 4294967296 bytes of local memory"))));
  for (const StoredResult& result : tuning.searched()) {
    const auto counter = [&](const char* name) {
      return value_of(result.measurement.counters, name);
    };
    if (result.measurement.status == Status::ok) {
      EXPECT_THAT(counter("local_memory_bytes"), Optional(result.integer("p") == 0 ? 404 : 600));
      EXPECT_THAT(counter("launched_groups"), Optional(8));
      EXPECT_THAT(counter("launched_items"), Optional(64));
      EXPECT_THAT(counter("upload_bytes"), Optional(40));
      EXPECT_THAT(counter("download_bytes"), Optional(256));
      EXPECT_THAT(counter("argument_bytes"), Optional(296));
      EXPECT_EQ(counter("registers"), std::nullopt);
      EXPECT_EQ(counter("computed_occupancy"), std::nullopt);
    }
  }
}

}  // namespace
}  // namespace portune::testing
