#include "devices/probe/rig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "devices/probe/kernels.hpp"

namespace portune::devices::probe {
namespace {

constexpr std::uint64_t mebibyte = 1U << 20U;
constexpr std::size_t word_bytes = sizeof(std::uint32_t);

std::uint32_t data_words_for(const DeviceInfo& device) {
  const std::uint64_t beyond_caches = std::clamp(16 * mebibyte * device.device_class.compute_units,
                                                 512 * mebibyte, 4096 * mebibyte);
  const std::uint64_t bytes =
      std::min({beyond_caches, device.limits.allocation_bytes, device.limits.memory_bytes / 4});
  return static_cast<std::uint32_t>(std::bit_floor(bytes) / word_bytes);
}

std::uint32_t group_size_for(const DeviceLimits& limits) {
  return std::bit_floor(static_cast<std::uint32_t>(
      std::min({std::int64_t{256}, limits.group_items, limits.group_size.x})));
}

/// Long enough to hide a launch's own cost, which on a CPU includes waking the threads.
Seconds sample_time(const DeviceInfo& device) { return Milliseconds(device.is_cpu() ? 8 : 2); }

Launch launch_of(const Trial& trial, std::uint32_t rounds = 0, std::uint32_t salt = 0) {
  Launch launch{.kernel = trial.kernel,
                .groups = {trial.groups},
                .group_size = {trial.group_size},
                .arguments = {buffer(0), buffer(1), scalar(rounds), scalar(salt)}};
  launch.arguments.insert(launch.arguments.end(), trial.arguments.begin(), trial.arguments.end());
  return launch;
}

}  // namespace

Rig::Rig(Device& device, Module& kernels)
    : m_device(device),
      m_kernels(kernels),
      m_data_words(data_words_for(info())),
      m_group_size(group_size_for(info().limits)),
      m_data(device.allocate(m_data_words * word_bytes, 0)) {
  const std::uint32_t readers = m_data_words / pack_words(info()) / loads_per_item;
  m_answers = device.allocate(std::max(readers, many_groups() * m_group_size) * word_bytes, 0);
  run({.kernel = "fill",
       .groups = std::min(std::bit_floor(many_groups()), m_data_words / m_group_size),
       .group_size = m_group_size,
       .arguments = {scalar(m_data_words)},
       .is_right = [](const Answer& answer) { return answer.word == answer.salt; }});
}

std::uint32_t Rig::many_groups() const {
  // A CPU's threads even out their shares with them. A GPU's unit holds 16, 24 or 32 at once.
  return units() * (info().is_cpu() ? 64 : 96);
}

bool Rig::has_kernel_for(const Trial& trial) const {
  try {
    std::ignore = m_kernels.footprint(launch_of(trial));
    return true;
  } catch (const ConfigurationFailure&) {
    return false;
  }
}

Rig::Times Rig::run(const Trial& trial, std::uint32_t rounds) {
  const Stopwatch watch;
  enqueue(trial, rounds);
  const Times times{.by_device = m_device.finish(), .by_host = watch.elapsed()};
  check(trial, rounds);
  return times;
}

double Rig::rate(const Trial& trial, int samples, int launches) {
  constexpr double fastest_growth = 256;
  const Seconds wanted = sample_time(info());
  auto& [launch, rounds, best, work, time] = record_of(trial);
  while (samples > 0) {
    Seconds taken{};
    for (int done = 0; done < launches; ++done) {
      taken += run(trial, rounds).by_device / launches;
    }
    if (taken < wanted / 2 && rounds < trial.most_rounds) {
      const double growth = wanted / std::max(taken, wanted / fastest_growth);
      rounds = static_cast<std::uint32_t>(std::min<double>(rounds * growth, trial.most_rounds));
    } else if (taken > Seconds::zero()) {
      best = std::max(best, trial.work * rounds / taken.count());
      work += trial.work * rounds;
      time += taken;
      --samples;
    } else {
      throw ConfigurationFailure(Status::runtime_failed, "the device's clock stands still");
    }
  }
  return best;
}

double Rig::mean_rate(const Trial& trial) {
  const Record& record = record_of(trial);
  return record.work / record.time.count();
}

std::vector<Counter> Rig::observe(const Trial& trial, Instrument& meter) {
  // The device idles between launches and between bursts. Long ones leave the meter no gaps to
  // correct for, which would take it a second reading.
  constexpr Seconds burst = Milliseconds(20);
  const double work = burst.count() * rate(trial, 1);
  const auto rounds =
      static_cast<std::uint32_t>(std::min<double>(std::ceil(work / trial.work), trial.most_rounds));
  const auto run_burst = [&] {
    for (int launches = 0; launches * trial.work * rounds < work; ++launches) {
      enqueue(trial, rounds);
    }
    return m_device.finish();
  };
  std::vector<Counter> counters = meter.observe({.run = run_burst});
  check(trial, rounds);
  return counters;
}

Rig::Record& Rig::record_of(const Trial& trial) {
  const Launch launch = launch_of(trial);
  const auto known = std::ranges::find(m_records, launch, &Record::launch);
  return known != m_records.end() ? *known : m_records.emplace_back(launch);
}

void Rig::enqueue(const Trial& trial, std::uint32_t rounds) {
  m_device.enqueue(m_kernels, launch_of(trial, rounds, ++m_salt),
                   std::array{m_data.get(), m_answers.get()});
}

// No compiler can know which answers are read, so a few vouch for all.
void Rig::check(const Trial& trial, std::uint32_t rounds) {
  const std::uint32_t count = trial.has_one_answer ? 1 : trial.items();
  for (const std::uint32_t item : std::set{word_at(m_salt) % count, count - 1}) {
    Answer answer{.item = item, .rounds = rounds, .salt = m_salt};
    m_device.read(*m_answers, item * word_bytes,
                  std::as_writable_bytes(std::span(&answer.word, 1)));
    if (!trial.is_right(answer)) {
      throw ConfigurationFailure(
          Status::wrong_result,
          fmt::format("the device got the result of the kernel '{}' wrong", trial.kernel));
    }
  }
}

}  // namespace portune::devices::probe
