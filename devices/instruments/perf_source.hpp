// Linux's perf events, over all threads of this process and so of a CPU device's runtime.
#pragma once

#include <cstdint>
#include <optional>

namespace portune::devices {

/// What reading an event gives.
struct EventCount {
  std::uint64_t value = 0;
  std::uint64_t enabled_ns = 0;
  /// Less than that if it had to take turns with other events.
  std::uint64_t running_ns = 0;
};

/// The count over all the time that it was enabled. Nothing if it ran for too little of that.
[[nodiscard]] std::optional<double> extrapolate(const EventCount& count);

}  // namespace portune::devices
