// What is learnt from trying one configuration on one device.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace portune {

/// The numbers are stored in files.
enum class Status : std::uint8_t {
  ok = 0,
  /// Past a device's limits, and never launched.
  invalid = 1,
  compile_failed = 2,
  runtime_failed = 3,
  wrong_result = 4,
  timeout = 5,
};

inline constexpr std::size_t status_count = 6;

[[nodiscard]] std::string_view to_text(Status status);

/// Stands for a quantity that was not measured.
inline constexpr double unmeasured = std::numeric_limits<double>::quiet_NaN();

/// A further quantity, such as a kernel's registers. One that cannot be had is absent.
struct Counter {
  std::string name;
  std::string unit;
  /// What reported it, such as "opencl".
  std::string source;
  double value = 0;

  bool operator==(const Counter&) const = default;
  static auto fields(auto& self) { return std::tie(self.name, self.unit, self.source, self.value); }
};

/// The clocks that time a run: the device's over its kernels, the host's over the run, and the
/// host's over the run with its inputs' upload and its outputs' download.
enum class Timer : std::uint8_t { kernels, wall, end_to_end };

/// Nothing if none of them has that name.
[[nodiscard]] std::optional<double> value_of(std::span<const Counter> counters,
                                             std::string_view name);

/// Adds `more` to `counters`. Where both have a name, the larger value stands.
void merge_counters(std::vector<Counter>& counters, const std::vector<Counter>& more);

struct Measurement {
  Status status = Status::ok;
  /// Why it failed, on one line.
  std::string reason;
  /// The median of the samples. A failure has none.
  double time_ms = unmeasured;
  /// Each run's kernel time by the device's clock, added up over its launches.
  std::vector<double> samples_ms;
  /// The median time of a run by the host's clock, launch overhead included.
  double wall_ms = unmeasured;
  /// What one run spends on copies: inputs to the device, outputs back, and any in between.
  double transfer_ms = unmeasured;
  double compile_ms = unmeasured;
  /// How long verifying and sampling kept the device.
  double benchmark_ms = unmeasured;
  std::vector<Counter> counters;

  [[nodiscard]] static Measurement failure(Status status, std::string reason);

  static auto fields(auto& self) {
    return std::tie(self.status, self.reason, self.time_ms, self.samples_ms, self.wall_ms,
                    self.transfer_ms, self.compile_ms, self.benchmark_ms, self.counters);
  }
};

}  // namespace portune
