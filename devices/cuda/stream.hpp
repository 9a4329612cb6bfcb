#pragma once

#include <functional>
#include <vector>

#include "core/device.hpp"
#include "devices/cuda/driver.hpp"
#include "devices/cuda/gate.hpp"

namespace portune::devices::cuda {

/// An in-order queue in the current context, which times its work by the card's clock.
class Stream {
 public:
  explicit Stream(Pulse pulse);

  [[nodiscard]] void* handle() const { return m_stream.get(); }

  /// Returns once `launch` has queued a kernel. Its time is among the next `take_launch_times`.
  void time_launch(const std::function<void()>& launch);
  /// One at a time, so that each launch gets the whole time limit.
  void wait_for_launches();
  [[nodiscard]] std::vector<Milliseconds> take_launch_times();

  /// Waits for what `copy` queues, and returns its time. No launch may be pending.
  Milliseconds time_copy(const std::function<void()>& copy);

 private:
  struct Interval {
    Interval();

    Handle start;
    Handle end;

    /// Waits for its end.
    [[nodiscard]] Milliseconds length() const;
  };

  void record(const Interval& interval, const std::function<void()>& work) const;

  Pulse m_pulse;
  Gate m_gate;
  Handle m_stream;
  Interval m_copying;
  /// The first `m_pending` belong to launches. The rest are kept for reuse.
  std::vector<Interval> m_intervals;
  std::size_t m_pending = 0;
  std::vector<Milliseconds> m_launch_times;
};

}  // namespace portune::devices::cuda
