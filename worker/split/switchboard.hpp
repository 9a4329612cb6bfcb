// The memory that a rank shares with the executors of its parts.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/support/time.hpp"
#include "worker/split/ring.hpp"

namespace portune::worker::splitting {

/// How much a part needs its rank to look for messages.
enum class Urgency : std::uint8_t {
  none,
  /// It is computing, and halos should arrive meanwhile.
  soon,
  /// It can do nothing until then, so its cores are free.
  now,
};

/// One for each part.
class alignas(cache_line) Seat {
 public:
  /// Sleeps until `wake` or the time is up, unless `is_ready` by now. No `wake` can slip between.
  void sleep_unless(const auto& is_ready, Seconds at_most) {
    m_asleep = 1;
    if (!is_ready()) {
      sleep(at_most);
    }
    m_asleep = 0;
  }
  void wake();

  [[nodiscard]] Urgency urgency() const { return m_urgency; }
  void set_urgency(Urgency urgency) {
    m_urgency = urgency;
    ++m_changes;
  }
  /// How often that has been set.
  [[nodiscard]] std::uint32_t changes() const { return m_changes; }

 private:
  void sleep(Seconds at_most);

  std::atomic<std::uint32_t> m_asleep;
  std::atomic<Urgency> m_urgency;
  std::atomic<std::uint32_t> m_changes;
};

/// Has a ring each way between each of the rank's parts and every other part. Where the other is
/// on another rank, this rank stands in for it. The memory vanishes with its last process.
class Switchboard {
 public:
  /// `ranks` has the rank of each part. The rank creates it, and its executors name its segment.
  Switchboard(const std::vector<std::uint32_t>& ranks, std::uint32_t own_rank,
              std::optional<int> segment = std::nullopt);

  [[nodiscard]] int segment() const { return m_segment; }
  [[nodiscard]] std::size_t parts() const { return m_berths.size(); }
  [[nodiscard]] bool is_local(std::size_t part) const { return m_berths[part].has_value(); }

  /// Whoever clears it must wake the rank.
  [[nodiscard]] std::atomic<bool>& rank_is_asleep() const;
  [[nodiscard]] Seat& seat(std::size_t part) const;
  /// Either part must be local. It touches the ring's pages, so that no timed run has to.
  [[nodiscard]] Ring ring(std::size_t from, std::size_t to) const;

 private:
  template <class T>
  [[nodiscard]] T& at(std::size_t offset) const;
  [[nodiscard]] std::size_t ring_offset(std::size_t number) const;

  /// For each local part, how many come before it.
  std::vector<std::optional<std::size_t>> m_berths;
  std::size_t m_ring_bytes;
  int m_segment = 0;
  std::unique_ptr<void, int (*)(const void*)> m_attachment;
  std::span<std::byte> m_memory;
};

}  // namespace portune::worker::splitting
