#include "devices/cuda/stream.hpp"

#include <utility>

namespace portune::devices::cuda {
namespace {

constexpr unsigned apart_from_default_stream = 1;
constexpr unsigned with_timing = 0;
/// Bounds the events that a run of very many launches holds.
constexpr std::size_t most_pending_launches = 1024;

}  // namespace

Stream::Stream(Pulse pulse)
    : m_pulse(std::move(pulse)),
      m_stream(
          acquire(driver().create_stream, driver().destroy_stream, apart_from_default_stream)) {}

void Stream::time_launch(const std::function<void()>& launch) {
  m_pulse(Activity::running);
  if (m_pending == most_pending_launches) {
    wait_for_launches();
  }
  if (m_pending == m_intervals.size()) {
    m_intervals.emplace_back();
  }
  // Should the launch be refused, the gate opens by itself.
  m_gate.close(handle());
  record(m_intervals[m_pending], launch);
  m_gate.open();
  ++m_pending;
}

void Stream::wait_for_launches() {
  for (const Interval& interval : std::span(m_intervals).first(std::exchange(m_pending, 0))) {
    m_pulse(Activity::running);
    m_launch_times.push_back(interval.length());
  }
}

std::vector<Milliseconds> Stream::take_launch_times() {
  wait_for_launches();
  return std::exchange(m_launch_times, {});
}

Milliseconds Stream::time_copy(const std::function<void()>& copy) {
  record(m_copying, copy);
  return m_copying.length();
}

void Stream::record(const Interval& interval, const std::function<void()>& work) const {
  driver().record_event(interval.start.get(), handle());
  work();
  driver().record_event(interval.end.get(), handle());
}

Stream::Interval::Interval()
    : start(acquire(driver().create_event, driver().destroy_event, with_timing)),
      end(acquire(driver().create_event, driver().destroy_event, with_timing)) {}

Milliseconds Stream::Interval::length() const {
  driver().await_event(end.get());
  float milliseconds = 0;
  driver().time_between(&milliseconds, start.get(), end.get());
  return Milliseconds(milliseconds);
}

}  // namespace portune::devices::cuda
