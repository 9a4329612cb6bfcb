#include "devices/probe/probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/counters/attributes.hpp"
#include "core/error.hpp"
#include "core/support/statistics.hpp"
#include "devices/instruments/energy_meter.hpp"
#include "devices/probe/kernels.hpp"
#include "devices/probe/trials.hpp"

namespace portune::devices::probe {
namespace {

constexpr double giga = 1e9;
constexpr double mega = 1e6;

/// The median microseconds of something too brief for its fastest time to be of use.
double typical(const std::function<Seconds()>& measure) {
  std::vector<double> samples(101);
  std::ranges::generate(samples, [&] { return mega * measure().count(); });
  return median(samples);
}

Seconds time_of(const std::function<void()>& work) {
  const Stopwatch watch;
  work();
  return watch.elapsed();
}

/// Turns a rig's rates into attributes.
class Probe {
 public:
  /// Each kernel gets `samples` launches in a pass.
  Probe(Device& device, Module& kernels, int samples)
      : m_rig(device, kernels), m_samples(samples) {}

  /// Begins the attributes anew, from the best launches of this pass and all earlier ones.
  void pass() {
    m_attributes.clear();
    measure_bandwidths();
    measure_arithmetic();
    measure_latencies();
    measure_parallelism();
    // So many groups that the launch's own cost is lost among them.
    note(attribute::group_time, "ns", giga / rate(nothing(1U << 21U)));
  }

  void measure_launches() {
    const Trial one = nothing(1);
    note(attribute::launch_time, "us", typical([&] { return m_rig.run(one).by_device; }));
    note(attribute::launch_latency, "us", typical([&] { return m_rig.run(one).by_host; }));
  }

  void measure_transfers() {
    constexpr int attempts = 4;
    Device& device = m_rig.device();
    // Pageable, as a workload's data is.
    std::vector<std::byte> host(std::min(m_rig.data_words(), 1U << 26U), std::byte{1});
    const std::unique_ptr<Memory> memory = device.allocate(host.size(), 0);
    const auto bandwidth = [&](const std::function<void()>& transfer) {
      Seconds fastest = Seconds::max();
      for (int attempt = 0; attempt < attempts; ++attempt) {
        fastest = std::min(fastest, time_of(transfer));
      }
      return static_cast<double>(host.size()) / fastest.count() / giga;
    };
    note(attribute::upload_bandwidth, "GB/s", bandwidth([&] { device.write(*memory, 0, host); }));
    note(attribute::download_bandwidth, "GB/s", bandwidth([&] { device.read(*memory, 0, host); }));
    const auto read_word = [&] { device.read(*memory, 0, std::span(host).first(4)); };
    note(attribute::transfer_latency, "us", typical([&] { return time_of(read_word); }));
  }

  void measure_power(Instrument& meter) {
    // The lowest comes first, since the heat of the others would raise it.
    for (const auto& [name, trial] : {std::pair(attribute::base_power, local_chase(m_rig.units())),
                                      std::pair(attribute::arithmetic_power, fp32()),
                                      std::pair(attribute::memory_power, m_fastest_reads)}) {
      note(name, "W", value_of(m_rig.observe(trial, meter), power_counter).value());
    }
  }

  [[nodiscard]] const std::vector<Counter>& attributes() const { return m_attributes; }

 private:
  void note(std::string_view name, const char* unit, double value) {
    m_attributes.push_back({std::string(name), unit, "probe", value});
  }

  [[nodiscard]] double rate(const Trial& trial) { return m_rig.rate(trial, m_samples); }

  /// On a shared host a CPU's launches differ widely, and a long job gets their mean. A card's
  /// first ones are slow only until its clocks have risen.
  [[nodiscard]] double sustained_rate(const Trial& trial) {
    const double best = m_rig.rate(trial, 1, 2 * m_samples);
    return m_rig.info().is_cpu() ? m_rig.mean_rate(trial) : best;
  }

  [[nodiscard]] Trial fp32() const { return real_arithmetic(m_rig, "fp32", values_per_item); }

  /// More than a unit's own caches hold, and less than the one that the units share.
  [[nodiscard]] std::uint32_t cached_words() const {
    constexpr std::uint32_t words_per_kibibyte = 1024 / sizeof(std::uint32_t);
    const std::uint32_t kibibytes =
        m_rig.info().is_cpu() ? 4096 : std::max(256U, std::bit_floor(64 * m_rig.units()));
    return std::min(kibibytes * words_per_kibibyte, m_rig.data_words());
  }

  [[nodiscard]] Trial cached_reads() const {
    return global_reads(m_rig, cached_words(), m_rig.group_size());
  }

  void measure_bandwidths() {
    // Devices differ in whether a group's loads should lie together, or in a few long streams.
    const std::uint32_t words = m_rig.data_words();
    const Trial together = global_reads(m_rig, words, m_rig.group_size());
    const Trial apart = global_reads(m_rig, words, together.items());
    const double when_together = sustained_rate(together);
    const double when_apart = sustained_rate(apart);
    m_fastest_reads = when_together > when_apart ? together : apart;
    note(attribute::global_bandwidth, "GB/s", std::max(when_together, when_apart) / giga);
    note(attribute::cache_bandwidth, "GB/s", rate(cached_reads()) / giga);
    note(attribute::local_bandwidth, "GB/s", rate(local_reads(m_rig)) / giga);
  }

  void measure_arithmetic() {
    double best = sustained_rate(fp32());
    note(attribute::fp32_rate, "GFLOP/s", best / giga);
    if (m_rig.info().is_cpu()) {
      // Four times the values fill AVX2's pipelines. Eight fill AVX-512's, and overflow AVX2.
      for (const std::uint32_t times : {4U, 8U}) {
        const std::string kernel = fmt::format("fp32_interleaved_{}", times);
        best = std::max(best, rate(real_arithmetic(m_rig, kernel, times * values_per_item)));
      }
    }
    note(attribute::fp32_interleaved_rate, "GFLOP/s", best / giga);
    if (const Trial fp64 = real_arithmetic(m_rig, "fp64", values_per_item);
        m_rig.has_kernel_for(fp64)) {
      note(attribute::fp64_rate, "GFLOP/s", rate(fp64) / giga);
    }
    note(attribute::int32_rate, "GOP/s", rate(integer_arithmetic(m_rig)) / giga);
  }

  void measure_latencies() {
    note(attribute::global_latency, "ns", giga / rate(global_chase(m_rig.data_words())));
    // A chase alone would take too long to bring its working set into the cache.
    m_rig.run(cached_reads());
    note(attribute::cache_latency, "ns", giga / rate(global_chase(cached_words())));
    note(attribute::local_latency, "ns", giga / rate(local_chase(1)));
  }

  void measure_parallelism() {
    // Up to the batch width a group's time stays the same, so its rate doubles with its size.
    // The sizes end at twice the widest batch known, since a runtime may compile for each.
    const std::uint32_t largest = std::min(m_rig.info().is_cpu() ? 32U : 128U, m_rig.group_size());
    std::map<std::uint32_t, double> rates;
    std::multiset<double, std::greater<>> ranked;
    for (std::uint32_t size = 1; size <= largest; size *= 2) {
      rates[size] = rate(lockstep(m_rig.many_groups(), size));
      ranked.insert(rates[size]);
    }
    // A compiler may be lucky with one size, so it takes two to show the full rate. Half-empty
    // batches cannot reach more than half of that.
    const double full = *std::next(ranked.begin(), ranked.size() > 1 ? 1 : 0);
    const auto is_full = [full](const auto& step) { return step.second > 0.6 * full; };
    const std::uint32_t width = std::ranges::find_if(rates, is_full)->first;
    note(attribute::batch_width, "items", width);

    // By Little's law, throughput rises with the batches on a unit until it meets the ceiling.
    const auto batches = [this](double ceiling, const Trial& one_on_each_unit) {
      return std::max(1.0, std::round(ceiling / rate(one_on_each_unit)));
    };
    note(attribute::arithmetic_saturation, "batches",
         batches(full, lockstep(m_rig.units(), width)));
    note(attribute::memory_saturation, "batches",
         batches(rate(trickle(m_rig, m_rig.many_groups(), m_rig.group_size())),
                 trickle(m_rig, m_rig.units(), width)));
  }

  Rig m_rig;
  int m_samples;
  std::vector<Counter> m_attributes;
  Trial m_fastest_reads;
};

}  // namespace

std::unique_ptr<Module> build_kernels(Device& device) {
  std::string log;
  std::unique_ptr<Module> kernels = device.build(kernels_for(device.info()), "", log);
  if (device.info().compiles_at_launch) {
    Probe(device, *kernels, 1).pass();
  }
  return kernels;
}

Findings measure_attributes(Device& device, Module& kernels, Instrument* meter) {
  // Passes spread a kernel's launches over the whole probe, past any disturbance that is shorter,
  // and past the time that an idle card takes to raise its clocks.
  constexpr int passes = 4;
  constexpr int samples_per_pass = 2;
  Probe probe(device, kernels, samples_per_pass);
  for (int pass = 0; pass < passes; ++pass) {
    probe.pass();
  }
  probe.measure_launches();
  probe.measure_transfers();
  try {
    if (meter != nullptr) {
      probe.measure_power(*meter);
    }
  } catch (const SystemError& error) {
    return {probe.attributes(), fmt::format("its power could not be read: {}", error.what())};
  }
  return {probe.attributes()};
}

}  // namespace portune::devices::probe
