#include "devices/instruments/sustain.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/support/statistics.hpp"

namespace portune::devices {
namespace {

/// What takes less than this share of the loop's time moves a mean by less than the noise does.
constexpr double negligible_share = 0.02;
/// How far past its window a gauge may be before it is taken to hang.
constexpr Seconds patience{10};

/// Where the time of some runs went.
struct Tally {
  Seconds preparing{};
  Seconds running{};
  Seconds kernels{};
  /// The same, run by run.
  std::vector<double> kernels_ms;

  [[nodiscard]] double runs() const { return static_cast<double>(kernels_ms.size()); }
  [[nodiscard]] Seconds total() const { return preparing + running; }

  void run(const Subject& subject) {
    Stopwatch watch;
    subject.prepare();
    preparing += watch.lap();
    const Milliseconds time = subject.run();
    running += watch.lap();
    kernels += time;
    kernels_ms.push_back(time.count());
  }
};

struct Watched {
  std::vector<double> means;
  Tally tally;
};

Watched watch(const Subject& subject, const Gauge& gauge, Window window) {
  Tally warm_up;
  do {
    warm_up.run(subject);
  } while (warm_up.total() < window.warm_up);
  // A whole number of runs has the same mean wherever it starts, however unlike their phases are.
  const Seconds cycle = warm_up.total() / warm_up.runs();
  const Seconds length = cycle * std::ceil(window.length / cycle);

  std::packaged_task<std::vector<double>(std::stop_token)> task(
      [&](const std::stop_token& stop) { return gauge(length, stop); });
  std::future<std::vector<double>> means = task.get_future();
  const std::jthread gauging(std::move(task));
  Tally tally;
  AwakeClock clock;
  do {
    if (clock.now() > length + patience) {
      throw SystemError("the sensor does not answer");
    }
    tally.run(subject);
  } while (means.wait_for(Seconds::zero()) != std::future_status::ready);
  return {means.get(), std::move(tally)};
}

/// Restores as `subject` does, and then leaves the device alone for as long as it does.
Subject without_kernels(const Subject& subject, const Tally& tally) {
  const Seconds gap = (tally.running - tally.kernels) / tally.runs();
  return {.prepare = subject.prepare, .run = [gap] {
            // Sleeping would overshoot a gap of microseconds many times.
            for (const Stopwatch idle; idle.elapsed() < gap;) {
              std::this_thread::yield();
            }
            return Milliseconds();
          }};
}

}  // namespace

Sustained sustain(const Subject& subject, const Gauge& gauge, const Regimen& regimen) {
  auto [means, tally] = watch(subject, gauge, regimen.loaded);
  if (tally.kernels <= Seconds::zero()) {
    throw SystemError("the kernels take no time by the device's clock");
  }
  const Seconds foreign = regimen.idles_at_zero ? tally.preparing : tally.total() - tally.kernels;
  std::vector<double> background = regimen.idles_at_zero ? std::vector(means.size(), 0.0) : means;
  if (foreign > negligible_share * tally.total()) {
    background = watch(without_kernels(subject, tally), gauge, regimen.background).means;
  }
  const double share = std::clamp(tally.kernels / tally.total(), regimen.least_share, 1.0);
  for (std::size_t i = 0; i < means.size(); ++i) {
    means[i] = background[i] + (means[i] - background[i]) / share;
  }
  return {std::move(means), Milliseconds(median(tally.kernels_ms))};
}

void sleep_for(Seconds duration, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  if (stop.stop_requested()) {
    throw SystemError("the reading was broken off");
  }
}

}  // namespace portune::devices
