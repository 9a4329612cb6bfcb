#pragma once

#include <optional>
#include <thread>

#include "core/support/time.hpp"

namespace portune::worker::splitting {

/// Waits actively, and yields at each turn, since a rank and its executor may share one core.
///
/// If some other program is busy there, a yield hands it milliseconds, whereas a sleeper is let
/// back in at once. So after such a yield it advises sleeping for a while.
class Spinner {
 public:
  explicit Spinner(bool has_own_cores) : m_has_own_cores(has_own_cores) {}

  [[nodiscard]] bool is_advisable() const {
    constexpr Seconds wary_time = Milliseconds(200);
    return m_has_own_cores && (!m_since_crowded || m_since_crowded->elapsed() > wary_time);
  }

  /// `was_own_work` tells afterwards whether the job's own kernels may have had the core.
  void turn(const auto& was_own_work) {
    constexpr Seconds longest_yield = Milliseconds(0.7);
    const Stopwatch watch;
    std::this_thread::yield();
    if (watch.elapsed() > longest_yield && !was_own_work()) {
      m_since_crowded.emplace();
    }
  }

 private:
  bool m_has_own_cores;
  std::optional<Stopwatch> m_since_crowded;
};

}  // namespace portune::worker::splitting
