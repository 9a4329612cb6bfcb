// NVML's GPU performance monitoring, from Hopper on. It samples the whole card, so it sees OpenCL
// kernels, which CUPTI does not.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "devices/instruments/sources.hpp"
#include "devices/instruments/sustain.hpp"
#include "devices/nvml.hpp"
#include "devices/vendor.hpp"

namespace portune::devices {
namespace {

constexpr const char* gpm_name = "gpm";

struct Metric {
  const char* name;
  unsigned id;
};

constexpr std::array<Metric, 6> metrics{{
    {"sm_activity_percent", 2},
    {"sm_occupancy_percent", 3},
    {"integer_use_percent", 4},
    {"fp32_use_percent", 12},
    {"fp64_use_percent", 11},
    {"dram_use_percent", 10},
}};

/// The driver refreshes what a sample reads every 100 ms, and is some 50 ms late with it. Two
/// samples with no refresh between them give zeros.
constexpr Window gpm_window{.warm_up = Milliseconds(220), .length = Milliseconds(220)};
constexpr Regimen regimen{.loaded = gpm_window, .background = gpm_window, .idles_at_zero = true};

struct Sample;

/// nvmlGpmSupport_t
struct Support {
  unsigned version = 1;
  unsigned is_supported = 0;
};

/// nvmlGpmMetricsGet_t
struct Query {
  struct Slot {
    unsigned id = 0;
    int status = nvml::success;
    double value = 0;
    std::array<char*, 3> names{};
  };

  unsigned version = 1;
  unsigned count = 0;
  Sample* first = nullptr;
  Sample* last = nullptr;
  /// Their number grows with the driver, under the same version: 210 in release 580.
  std::array<Slot, 1024> slots{};
};

auto take_sample(nvml::Card* card) {
  Sample* sample = nullptr;
  nvml::call("nvmlGpmSampleAlloc", &sample);
  const auto release = [](Sample* taken) { nvml::status_of("nvmlGpmSampleFree", taken); };
  std::unique_ptr<Sample, decltype(release)> owned(sample, release);
  nvml::call("nvmlGpmSampleGet", card, sample);
  return owned;
}

/// In the order of `metrics`; `unmeasured` for one that the driver has no value of.
std::vector<double> means_between(Sample* first, Sample* last) {
  Query query{.count = metrics.size(), .first = first, .last = last};
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    query.slots[i].id = metrics[i].id;
  }
  nvml::call("nvmlGpmMetricsGet", &query);
  std::vector<double> means;
  for (const Query::Slot& slot : std::span(query.slots).first(metrics.size())) {
    means.push_back(slot.status == nvml::success ? slot.value : unmeasured);
  }
  return means;
}

class Gpm final : public Instrument {
 public:
  explicit Gpm(const DeviceInfo& device) : m_card(nvml::find_whole_card(device.bus_address)) {
    Support support;
    if (nvml::status_of("nvmlGpmQueryDeviceSupport", m_card, &support) != nvml::success ||
        support.is_supported == 0) {
      throw SystemError("the card has no GPM, which came with Hopper");
    }
    // This finds a driver that forbids it, and starts one that samples only on demand.
    take_sample(m_card);
  }

  std::vector<Counter> observe(const Subject& subject) override {
    const Gauge gauge = [this](Seconds length, const std::stop_token& stop) {
      const auto first = take_sample(m_card);
      sleep_for(length, stop);
      return means_between(first.get(), take_sample(m_card).get());
    };
    const std::vector<double> means = sustain(subject, gauge, regimen).means;
    std::vector<Counter> counters;
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      if (std::isfinite(means[i])) {
        counters.push_back({metrics[i].name, "%", gpm_name, std::clamp(means[i], 0.0, 100.0)});
      }
    }
    return counters;
  }

 private:
  nvml::Card* m_card;
};

}  // namespace

Source gpm_source() {
  return {
      .name = gpm_name,
      .counters = names_in(metrics),
      .suits =
          [](const DeviceInfo& device) { return !device.is_cpu() && !is_driven_by_cuda(device); },
      .open = [](const DeviceInfo& device) -> std::unique_ptr<Instrument> {
        return std::make_unique<Gpm>(device);
      }};
}

}  // namespace portune::devices
