// Each source of counters, on a mock library, a folder that plays sysfs, or this machine's Linux.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <semaphore>
#include <thread>

#include "core/error.hpp"
#include "devices/instruments/cupti/metrics.hpp"
#include "devices/instruments/cupti/profiler.hpp"
#include "devices/instruments/cupti/schedule.hpp"
#include "devices/instruments/perf_source.hpp"
#include "devices/instruments/powercap_source.hpp"
#include "devices/instruments/sources.hpp"
#include "tests/devices/mock_nvml.hpp"
#include "tests/support/tuning.hpp"

namespace portune::testing {
namespace {

using namespace devices;
using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::ThrowsMessage;

Source source_named(const std::string& name) {
  const std::vector<Source> sources = all_sources();
  return sources.at(
      static_cast<std::size_t>(std::ranges::find(sources, name, &Source::name) - sources.begin()));
}

const DeviceInfo mock_card{.device_class = {.kind = DeviceKind::gpu, .backend = "opencl"},
                           .bus_address = "0000:10:00.0"};

auto within(double share, double expected) {
  return Optional(DoubleNear(expected, share * expected));
}

auto fails_with(const char* words) { return ThrowsMessage<SystemError>(HasSubstr(words)); }

/// Has the mock card draw that much for about that long, and returns how long it was.
Milliseconds draw(double watts, Milliseconds duration) {
  const Stopwatch watch;
  mock_nvml_draw(watts);
  std::this_thread::sleep_for(duration);
  mock_nvml_draw(100);
  return watch.elapsed();
}

TEST(Energy, IsThatOfTheKernelsWithoutRestoringAndGaps) {
  // The loop's mean is 340 W.
  const Subject subject{.prepare = [] { draw(150, Milliseconds(2)); },
                        .run =
                            [] {
                              draw(100, Milliseconds(2));
                              return draw(500, Milliseconds(5));
                            }};

  const std::vector<Counter> counters = source_named("nvml").open(mock_card)->observe(subject);

  EXPECT_THAT(value_of(counters, "power_w"), within(0.08, 500));
  EXPECT_THAT(value_of(counters, "energy_j"), Optional(::testing::Gt(0.92 * 500 * 0.005)));
  EXPECT_THAT(value_of(counters, "energy_j"), Optional(::testing::Lt(2 * 500 * 0.005)));
  EXPECT_THAT(counters, Contains(Counter{"temperature_c", "degC", "nvml", 47}));
}

/// A steady 200 W, of which the counter shows nothing until its next step.
class SteppingSensor final : public EnergySensor {
 public:
  double joules() override { return 200 * step().count() * std::floor(m_clock.elapsed() / step()); }
  [[nodiscard]] Seconds step() const override { return Milliseconds(200); }

 private:
  Stopwatch m_clock;
};

TEST(Energy, WindowsRunFromStepToStep) {
  // Any other window of a step and a half would give 133 W or 267 W.
  const auto meter = make_meter("test", std::make_unique<SteppingSensor>(),
                                {.loaded = {.length = Milliseconds(300)}});

  const std::vector<Counter> counters = meter->observe({.run = [] {
    std::this_thread::sleep_for(Milliseconds(1));
    return Milliseconds(4);
  }});

  EXPECT_THAT(value_of(counters, "power_w"), within(0.1, 200));
  EXPECT_THAT(value_of(counters, "energy_j"), within(0.1, 0.8));
  EXPECT_EQ(value_of(counters, "temperature_c"), std::nullopt);
}

TEST(Sustain, WatchesWholeRunsIfTheyAreLong) {
  Seconds asked{};
  const Gauge gauge = [&](Seconds length, const std::stop_token& /*stop*/) {
    asked = length;
    return std::vector{1.0};
  };

  std::ignore = sustain({.run = [] { return draw(100, Milliseconds(50)); }}, gauge,
                        {.loaded = {.length = Milliseconds(10)}, .idles_at_zero = true});

  EXPECT_GE(asked, Milliseconds(50));
}

TEST(Sustain, PassesOverAStalledLaunch) {
  std::atomic<int> runs = 0;
  const Gauge gauge = [&](Seconds /*length*/, const std::stop_token& stop) {
    while (runs < 10) {
      sleep_for(Milliseconds(1), stop);
    }
    return std::vector{1.0};
  };
  const Subject subject{.run = [&] { return Milliseconds(++runs == 5 ? 1e6 : 2); }};

  EXPECT_EQ(sustain(subject, gauge, {.idles_at_zero = true}).kernels, Milliseconds(2));
}

TEST(Sustain, StopsTheGaugeWhenTheSubjectFails) {
  const Gauge endless = [](Seconds /*length*/, const std::stop_token& stop) {
    sleep_for(std::chrono::hours(1), stop);
    return std::vector<double>();
  };
  int runs = 0;
  const Subject subject{.run = [&] {
    return ++runs < 3 ? Milliseconds(1) : throw ConfigurationFailure(Status::runtime_failed, "");
  }};

  EXPECT_THROW(std::ignore = sustain(subject, endless, {}), ConfigurationFailure);
}

TEST(Gpm, GivesMeansOverKernelTimeAndLeavesOutWhatTheDriverLacks) {
  const Subject subject{.run = [] {
    draw(100, Milliseconds(1));
    return draw(300, Milliseconds(1));
  }};

  const std::vector<Counter> counters = source_named("gpm").open(mock_card)->observe(subject);

  EXPECT_THAT(value_of(counters, "sm_occupancy_percent"), within(0.25, 15));
  EXPECT_THAT(value_of(counters, "fp32_use_percent"), within(0.25, 60));
  EXPECT_EQ(value_of(counters, "fp64_use_percent"), std::nullopt);
}

TEST(Nvml, SaysWhyACardCannotBeWatched) {
  const auto open_as = [](const char* quirk, const Source& source, const DeviceInfo& card) {
    return [=] {
      setenv("MOCK_NVML", quirk, 1);
      source.open(card);
    };
  };

  EXPECT_THAT(open_as("pascal", source_named("gpm"), mock_card), fails_with("Hopper"));
  EXPECT_THAT(open_as("pascal", source_named("nvml"), mock_card), fails_with("Not Supported"));
  EXPECT_THAT(open_as("mig", source_named("nvml"), mock_card), fails_with("MIG"));
  EXPECT_THAT(open_as("", source_named("nvml"), {.bus_address = "0000:99:00.0"}),
              fails_with("not one of the cards"));
}

/// Two packages of two cores. The first shows its memory, and twice itself.
class Powercap : public ::testing::Test {
 protected:
  Powercap() {
    for (int core = 0; core < 4; ++core) {
      sysfs.write(fmt::format("devices/system/cpu/cpu{}/topology/physical_package_id", core),
                  fmt::format("{}\n", core % 2));
    }
    sysfs.write("devices/system/cpu/cpu4/online", "0\n");
    sysfs.write("devices/system/cpu/cpufreq/boost", "1\n");
    for (const auto& [zone, name] : {std::pair{"intel-rapl:0", "package-0"},
                                     {"intel-rapl:0:0", "core"},
                                     {"intel-rapl:0:1", "dram"},
                                     {"intel-rapl:1", "package-1"},
                                     {"intel-rapl:2", "psys"},
                                     {"intel-rapl-mmio:0", "package-0"}}) {
      write(zone, "name", name);
      write(zone, "max_energy_range_uj", "100000000");
      write(zone, "energy_uj", "90000000");
      zones.emplace_back(zone);
    }
  }

  void write(const std::string& zone, const char* file, const std::string& line) {
    sysfs.write(std::filesystem::path("class/powercap") / zone / file, line + "\n");
  }

  void set_all(const std::string& microjoules) {
    for (const std::string& zone : zones) {
      write(zone, "energy_uj", microjoules);
    }
  }

  [[nodiscard]] auto opening(const Cores& cores) const {
    return [this, cores] { std::ignore = open_powercap(sysfs.path(), cores); };
  }

  TemporaryFolder sysfs;
  Words zones;
};

TEST_F(Powercap, AddsPackagesAndTheirMemoryOnce) {
  const auto first = open_powercap(sysfs.path(), {0, 2});
  const auto second = open_powercap(sysfs.path(), {1, 3});
  const auto both = open_powercap(sysfs.path(), {0, 1, 2, 3});

  set_all("91000000");

  EXPECT_EQ(first->joules(), 2);
  EXPECT_EQ(second->joules(), 1);
  EXPECT_EQ(both->joules(), 3);
}

TEST_F(Powercap, CountsOnWhenACounterWraps) {
  const auto sensor = open_powercap(sysfs.path(), {1, 3});

  set_all("5000000");
  EXPECT_EQ(sensor->joules(), 15);
  set_all("4000000");
  EXPECT_EQ(sensor->joules(), 114);
}

TEST_F(Powercap, RefusesWhatItCannotTellApartOrRead) {
  EXPECT_THAT(opening({0, 1, 2}), fails_with("1 of the 2 cores of a package"));
  set_all("0");
  EXPECT_THAT(opening({0, 2}), fails_with("stand at zero"));
  write("intel-rapl:0:1", "energy_uj", "");
  EXPECT_THAT(opening({0, 2}), fails_with("intel-rapl:0:1/energy_uj holds no number"));
  std::filesystem::remove(sysfs / "class/powercap/intel-rapl:1/energy_uj");
  EXPECT_THAT(opening({1, 3}), fails_with("intel-rapl:1/energy_uj, which Linux keeps for root"));
  std::filesystem::remove_all(sysfs / "class/powercap/intel-rapl:1");
  EXPECT_THAT(opening({1, 3}), fails_with("package 1 shows no RAPL counter"));
  std::filesystem::remove_all(sysfs / "class");
  EXPECT_THAT(opening({0, 2}), fails_with("the processor shows no RAPL counter"));
}

void touch_pages(std::size_t count) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* const bytes = static_cast<volatile char*>(
      mmap(nullptr, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (std::size_t i = 0; i < count; ++i) {
    bytes[i * page] = 1;
  }
  munmap(const_cast<char*>(bytes), count * page);
}

TEST(Perf, CountsOldAndNewThreadsButNotPreparing) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer adds the page faults of its own memory";
#endif
  std::binary_semaphore go(0);
  std::binary_semaphore done(0);
  std::jthread old([&](const std::stop_token& stop) {
    for (go.acquire(); !stop.stop_requested(); go.acquire()) {
      touch_pages(200);
      done.release();
    }
  });
  const Subject subject{.prepare = [] { touch_pages(400); },
                        .run =
                            [&] {
                              go.release();
                              std::jthread(touch_pages, 100).join();
                              done.acquire();
                              return Milliseconds(1);
                            }};

  const auto perf = source_named("perf").open({});
  const std::vector<Counter> counters = perf->observe(subject);
  old.request_stop();
  go.release();

  // Each event is either counted or explained.
  Words named = names_in(counters);
  for (const Offer& gap : perf->gaps()) {
    EXPECT_THAT(gap.obstacle, ::testing::Not(IsEmpty()));
    named = named + gap.counters;
  }
  EXPECT_THAT(named, ::testing::UnorderedElementsAreArray(source_named("perf").counters));
  if (counters.empty()) {
    GTEST_SKIP() << perf->gaps().front().obstacle;
  }
  EXPECT_THAT(value_of(counters, "page_faults"), within(0.2, 300));
  EXPECT_THAT(value_of(counters, "cpu_time_ms"), Optional(::testing::Gt(0)));
  EXPECT_GT(value_of(counters, "cpu_instructions").value_or(1000), 300);
}

TEST(Perf, ExtrapolatesAnEventThatTookTurnsUnlessItHardlyRan) {
  EXPECT_EQ(extrapolate({.value = 30, .enabled_ns = 100, .running_ns = 100}), 30);
  EXPECT_EQ(extrapolate({.value = 30, .enabled_ns = 100, .running_ns = 25}), 120);
  EXPECT_EQ(extrapolate({.value = 0, .enabled_ns = 100, .running_ns = 2}), std::nullopt);
  EXPECT_EQ(extrapolate({}), std::nullopt);
}

TEST(CuptiMetrics, AreSumsOrRatiosOfSumsForTheRunAndEachKernel) {
  const auto launch = [](const char* kernel, double cycles, double occupancy, double l1_bytes) {
    return cupti::Range{kernel,
                        {{"sm_active_cycles", cycles},
                         {"achieved_occupancy_percent", occupancy},
                         {"l1_traffic_bytes", l1_bytes},
                         {"l1_hit_percent", l1_bytes > 0 ? 40 : unmeasured}}};
  };
  const std::vector ranges{launch("scan<float>", 100, 80, 64), launch("fill", 600, 10, 0),
                           launch("scan<int>", 300, 40, 32)};

  const std::vector<Counter> counters = cupti::counters_of(ranges);

  EXPECT_EQ(value_of(counters, "sm_active_cycles"), 1000);
  EXPECT_EQ(value_of(counters, "achieved_occupancy_percent"), 26);
  EXPECT_EQ(value_of(counters, "scan.achieved_occupancy_percent"), 50);
  EXPECT_EQ(value_of(counters, "l1_hit_percent"), 40);
  EXPECT_EQ(value_of(counters, "fill.l1_hit_percent"), std::nullopt);
  EXPECT_EQ(value_of(counters, "dram_read_bytes"), std::nullopt);
  EXPECT_THAT(cupti::counters_of(std::span(ranges).first(1)), ::testing::SizeIs(4));
}

TEST(CuptiMetrics, AreKnownToEachGenerationOfChips) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "CUPTI loads a library with RTLD_DEEPBIND, which AddressSanitizer refuses";
#endif
  std::optional<cupti::Library> library;
  try {
    library = cupti::Library::find();
  } catch (const SystemError& error) {
    GTEST_SKIP() << error.what();
  }
  for (const char* chip : {"TU104", "GA100", "AD102", "GH100"}) {
    const cupti::Schedule schedule(*library, chip, {});
    EXPECT_THAT(schedule.missing(), IsEmpty()) << chip;
    EXPECT_FALSE(schedule.config().empty()) << chip;
  }
  EXPECT_THAT([&] { cupti::Schedule(*library, "no chip", {}); }, fails_with("CUPTI_ERROR"));
}

class Cupti : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!mock.is_loaded()) {
      GTEST_SKIP() << "CUPTI's headers are not installed";
    }
  }

  [[nodiscard]] std::unique_ptr<Instrument> open() {
    return cupti::open_profiler(cupti::Library(mock), reinterpret_cast<cupti::Context*>(this), 3);
  }

  void launch(const std::string& kernel, double value) {
    launched.push_back(kernel);
    mock.symbol<void(double)>("mock_cupti_launch")(value);
  }

  [[nodiscard]] std::vector<Counter> profile(const std::function<void()>& launches) {
    return open()->observe({.prepare = [this] { launch("restore", 1e6); },
                            .run =
                                [&] {
                                  launched.clear();
                                  launches();
                                  return Milliseconds(1);
                                },
                            .launches = [this] { return launched; }});
  }

  SharedLibrary mock{build_path("tests/libmock_cupti.so")};
  Words launched;
};

TEST_F(Cupti, TellsKernelsApartAndLeavesOutRestoring) {
  const std::vector<Counter> counters = profile([this] {
    launch("first", 1);
    launch("second", 10);
    launch("first", 2);
  });

  EXPECT_THAT(counters, Contains(Counter{"dram_read_bytes", "B", "cupti", 13}));
  EXPECT_EQ(value_of(counters, "first.dram_read_bytes"), 3);
  EXPECT_EQ(value_of(counters, "l2_traffic_bytes"), std::nullopt);
  EXPECT_THAT(open()->gaps().at(0).counters, ElementsAre("l2_traffic_bytes", "l2_hit_percent"));
}

TEST_F(Cupti, GivesOnlyTotalsForVeryManyLaunchesOrChangingOnes) {
  const std::vector<Counter> many = profile([this] {
    for (std::size_t i = 0; i <= cupti::most_launches; ++i) {
      launch(i % 2 == 0 ? "even" : "odd", 1);
    }
  });
  int runs = 0;
  const std::vector<Counter> changing = profile([&] {
    launch("first", 1);
    launch(++runs % 2 == 0 ? "even" : "odd", 10);
  });

  EXPECT_EQ(value_of(many, "warp_instructions"), cupti::most_launches + 1);
  EXPECT_EQ(value_of(changing, "warp_instructions"), 11);
  EXPECT_EQ(value_of(many, "odd.warp_instructions"), std::nullopt);
  EXPECT_EQ(value_of(changing, "first.warp_instructions"), std::nullopt);
}

TEST_F(Cupti, IsSwitchedOffWhenARunFails) {
  int runs = 0;
  const auto fail_in_a_pass = [&] {
    launch("only", ++runs < 2 ? 1 : throw ConfigurationFailure(Status::runtime_failed, ""));
  };

  EXPECT_THROW(std::ignore = profile(fail_in_a_pass), ConfigurationFailure);
  EXPECT_FALSE(mock.symbol<bool()>("mock_cupti_is_enabled")());
}

TEST_F(Cupti, NamesTheSettingThatForbidsIt) {
  auto* const forbid = mock.symbol<void(bool)>("mock_cupti_forbid");
  forbid(true);
  EXPECT_THAT([this] { std::ignore = open(); }, fails_with("RestrictProfilingToAdminUsers"));
  forbid(false);
}

}  // namespace
}  // namespace portune::testing
