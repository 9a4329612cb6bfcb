#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>

namespace portune {

using Seconds = std::chrono::duration<double>;
using Milliseconds = std::chrono::duration<double, std::milli>;

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return Clock::now() - m_start; }

  /// Returns the time so far and starts again.
  Seconds lap() {
    const Clock::time_point previous = m_start;
    m_start = Clock::now();
    return m_start - previous;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point m_start = Clock::now();
};

/// The clock for deadlines in a loop that reads it often. It skips long gaps, so a job that was
/// suspended does not wake up to find that everything has timed out.
class AwakeClock {
 public:
  Seconds now() { return m_now += std::min(m_watch.lap(), Seconds(1)); }

 private:
  Stopwatch m_watch;
  Seconds m_now{};
};

/// Reads `500ms`, `5s`, `1.5m`, `2h` or `1d`; a bare number is seconds. Throws InputError unless
/// the result is positive.
[[nodiscard]] Seconds parse_duration(std::string_view text);

/// For people: `250 ms`, `3.2 s`, `4 min 05 s`, `2 h 10 min`.
[[nodiscard]] std::string to_text(Seconds duration);

}  // namespace portune
