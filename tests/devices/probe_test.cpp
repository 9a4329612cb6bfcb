// The microbenchmarks run on PoCL, under a clock that stands for a device with known attributes.

#include "devices/probe/probe.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <utility>

#include "core/counters/attributes.hpp"
#include "core/error.hpp"
#include "devices/backends.hpp"
#include "devices/cuda/nvrtc.hpp"
#include "devices/probe/cache.hpp"
#include "devices/probe/kernels.hpp"
#include "devices/probe/trials.hpp"
#include "store/run_file.hpp"
#include "tests/support/files.hpp"

namespace portune::devices::probe {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::ThrowsMessage;

constexpr std::uint64_t small_memory_bytes = 8U << 20U;
constexpr std::int64_t true_width = 4;
constexpr std::int64_t true_saturation = 5;
/// Longer than any sample needs to be, so that all launches have one round.
constexpr Seconds tick = Milliseconds(10);

/// The host's CPU, with little memory. A launch takes one tick, except in the kernels that look for
/// parallelism: there, a unit gets through `true_saturation` batches of `true_width` in a tick.
class Pretender final : public Device {
 public:
  Pretender() {
    const std::vector<DeviceInfo> devices = list_devices();
    const auto cpu = std::ranges::find_if(devices, &DeviceInfo::is_cpu);
    m_real = open_device(devices.at(static_cast<std::size_t>(cpu - devices.begin())), [](auto) {});
    m_info = m_real->info();
    m_info.device_class.compute_units = 2;
    m_info.limits.allocation_bytes = small_memory_bytes;
  }

  /// Alters each launch on its way to the device.
  std::function<void(Launch&)> tamper = [](Launch&) {};

  [[nodiscard]] const DeviceInfo& info() const override { return m_info; }
  std::unique_ptr<Memory> allocate(std::size_t bytes, std::size_t margin) override {
    EXPECT_LE(bytes, small_memory_bytes);
    return m_real->allocate(bytes, margin);
  }
  Milliseconds write(Memory& memory, std::size_t offset, std::span<const std::byte> from) override {
    return m_real->write(memory, offset, from);
  }
  Milliseconds read(const Memory& memory, std::size_t offset, std::span<std::byte> to) override {
    return m_real->read(memory, offset, to);
  }
  void copy(const Memory& source, Memory& destination) override {
    m_real->copy(source, destination);
  }
  bool agree(std::span<const Agreement> agreements) override { return m_real->agree(agreements); }
  void flush_cache() override { m_real->flush_cache(); }
  std::unique_ptr<Module> build(const Program& program, const std::string& binary,
                                std::string& log) override {
    return m_real->build(program, binary, log);
  }
  [[nodiscard]] Launch stand_in_for(const Launch& launch) const override {
    return m_real->stand_in_for(launch);
  }

  void enqueue(Module& module, const Launch& launch, std::span<Memory* const> buffers) override {
    const bool is_batched = launch.kernel == "lockstep" || launch.kernel == "trickle";
    const std::int64_t batches = launch.groups.x / m_info.device_class.compute_units *
                                 groups_for(launch.group_size.x, true_width);
    const double ticks = static_cast<double>(batches) / true_saturation;
    m_clock += tick * (is_batched ? std::max(1.0, ticks) : 1);
    Launch altered = launch;
    tamper(altered);
    m_real->enqueue(module, altered, buffers);
  }
  Milliseconds finish() override {
    m_real->finish();
    return std::exchange(m_clock, {});
  }

 private:
  std::unique_ptr<Device> m_real;
  DeviceInfo m_info;
  Seconds m_clock{};
};

/// Reads a power that depends on the kernel, and fails after so many readings.
class Meter final : public Instrument {
 public:
  Meter(Pretender& device, int readings) : m_readings(readings) {
    device.tamper = [this](const Launch& launch) { m_kernel = launch.kernel; };
  }

  std::vector<Counter> observe(const Subject& subject) override {
    if (m_readings-- == 0) {
      throw SystemError("the sensor is gone");
    }
    m_kernel.clear();
    subject.run();
    const std::map<std::string, double> watts{
        {"chase_local", 100}, {"read_global", 200}, {"fp32", 300}};
    return {{"power_w", "W", "test", watts.at(m_kernel)}};
  }

 private:
  int m_readings;
  std::string m_kernel;
};

TEST(Probe, FindsTheAttributesOfAKnownDevice) {
  Pretender device;
  Meter meter(device, 3);
  const auto [attributes, gap] = measure_attributes(device, *build_kernels(device), &meter);

  EXPECT_EQ(gap, "");
  const double per_tick = 1 / tick.count() / 1e9;
  const double items = 64.0 * 256 * device.info().device_class.compute_units;
  const double operations = items * 2 * values_per_item * steps_per_round;
  for (const auto& [name, expected] : std::map<std::string_view, double>{
           {attribute::global_bandwidth, small_memory_bytes * per_tick},
           {attribute::cache_bandwidth, small_memory_bytes * per_tick},
           {attribute::local_bandwidth, items * 16 * 64 * per_tick},
           {attribute::fp32_rate, operations * per_tick},
           {attribute::fp32_interleaved_rate, 8 * operations * per_tick},
           {attribute::fp64_rate, operations * per_tick},
           {attribute::int32_rate, operations * per_tick},
           {attribute::global_latency, 1e7},
           {attribute::cache_latency, 1e7},
           {attribute::local_latency, 1e7},
           {attribute::launch_time, 1e4},
           {attribute::batch_width, true_width},
           {attribute::arithmetic_saturation, true_saturation},
           {attribute::memory_saturation, true_saturation},
           {attribute::base_power, 100},
           {attribute::memory_power, 200},
           {attribute::arithmetic_power, 300}}) {
    EXPECT_THAT(value_of(attributes, name), Optional(DoubleNear(expected, 1e-9 * expected)))
        << name;
  }
}

TEST(Probe, KeepsTheRestWhenTheSensorFails) {
  Pretender device;
  Meter meter(device, 0);
  const auto [attributes, gap] = measure_attributes(device, *build_kernels(device), &meter);

  EXPECT_THAT(gap, HasSubstr("the sensor is gone"));
  EXPECT_EQ(value_of(attributes, attribute::base_power), std::nullopt);
  EXPECT_EQ(value_of(attributes, attribute::batch_width), true_width);
}

TEST(Probe, NoticesAKernelThatSkipsWork) {
  Pretender device;
  const std::unique_ptr<Module> kernels = build_kernels(device);
  Rig rig(device, *kernels);
  constexpr std::uint32_t rounds = 9;
  const auto skip_a_round = [](Launch& launch) { launch.arguments[2] = scalar(rounds - 1); };
  const auto skip_a_group = [](Launch& launch) { --launch.groups.x; };
  const auto expect_refusal = [&](const Trial& trial, const std::function<void(Launch&)>& tamper) {
    device.tamper = [](Launch&) {};
    EXPECT_NO_THROW(rig.run(trial, rounds)) << trial.kernel;
    device.tamper = tamper;
    EXPECT_THAT([&] { rig.run(trial, rounds); },
                ThrowsMessage<ConfigurationFailure>(HasSubstr("'" + trial.kernel + "' wrong")));
  };

  for (const Trial& trial :
       {real_arithmetic(rig, "fp32", values_per_item), integer_arithmetic(rig),
        lockstep(rig.units(), true_width), trickle(rig, rig.units(), true_width), local_reads(rig),
        global_chase(rig.data_words()), local_chase(1)}) {
    expect_refusal(trial, skip_a_round);
  }
  expect_refusal(global_reads(rig, rig.data_words(), rig.group_size()), skip_a_group);
}

TEST(Probe, KernelsBuildAsCuda) {
  const std::optional<cuda::Toolchain> toolchain = cuda::choose_toolchain(99, 80);
  if (!toolchain) {
    GTEST_SKIP() << "NVRTC is not installed";
  }
  const DeviceInfo card{.device_class = {.kind = DeviceKind::gpu, .backend = "cuda"},
                        .language = Language::cuda};
  std::string log;

  EXPECT_TRUE(cuda::compile(kernels_for(card), *toolchain, log).kernels.contains("fp64")) << log;
}

class ProbeCache : public ::testing::Test {
 protected:
  void SetUp() override { setenv("XDG_CACHE_HOME", m_home.path().c_str(), 1); }

  [[nodiscard]] std::filesystem::path only_file(const char* folder = "portune/probes") const {
    const std::filesystem::directory_iterator listing(m_home / folder);
    const std::vector<std::filesystem::path> files(begin(listing), end(listing));
    EXPECT_EQ(files.size(), 1);
    return files.at(0);
  }

  testing::TemporaryFolder m_home;
  DeviceClass m_class{.model = "card", .driver = "1", .compute_units = 4};
  std::vector<Counter> m_attributes{{"batch_width", "items", "probe", 32}};
};

TEST_F(ProbeCache, ServesOnlyTheClassThatWasProbed) {
  Cache(m_class, false).store(m_attributes);

  EXPECT_EQ(Cache(m_class, false).load(), m_attributes);
  EXPECT_THAT(Cache(m_class, true).load(), IsEmpty());
  m_class.driver = "2";
  EXPECT_THAT(Cache(m_class, false).load(), IsEmpty());
}

/// Raising `method_version` rightly turns this into a miss; point it at the next release then.
TEST_F(ProbeCache, ReadsWhatAReleaseStored) {
  const std::filesystem::path release = testing::source_path("tests/store/releases/0.1.0");
  setenv("XDG_CACHE_HOME", (release / "cache").c_str(), 1);
  const auto probed = store::read_run(release / "probe.h5");

  ASSERT_GT(probed.probes().at(0).attributes.size(), 10U);
  EXPECT_EQ(Cache(probed.classes().at(0), false).load(), probed.probes().at(0).attributes);
}

TEST_F(ProbeCache, TakesAnyDamageForAMiss) {
  const Cache cache(m_class, false);
  cache.store(m_attributes);
  const std::string whole = testing::read_file(only_file());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ 1);
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      m_home.write(only_file(), damaged);
      EXPECT_THAT(cache.load(), IsEmpty()) << at;
    }
  }
  cache.store(m_attributes);
  EXPECT_EQ(cache.load(), m_attributes);
}

TEST_F(ProbeCache, SaysWhereItCannotWrite) {
  m_home.write("portune", "a file in the folder's place");
  const Cache cache(m_class, false);

  EXPECT_THAT([&] { cache.store(m_attributes); },
              ThrowsMessage<SystemError>(HasSubstr(m_home / "portune")));
  EXPECT_THAT(cache.load(), IsEmpty());
}

TEST_F(ProbeCache, IgnoresARelativeFolderForTheHome) {
  setenv("XDG_CACHE_HOME", "relative", 1);
  setenv("HOME", m_home.path().c_str(), 1);
  Cache(m_class, false).store(m_attributes);

  EXPECT_TRUE(is_regular_file(only_file(".cache/portune/probes")));
}

}  // namespace
}  // namespace portune::devices::probe
