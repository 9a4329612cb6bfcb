#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace portune::worker::splitting {

inline constexpr std::size_t cache_line = 64;

/// A stream of bytes from one process to one other, in memory that they share. Nothing here waits.
class Ring {
 public:
  /// Bytes so far.
  struct Counters {
    alignas(cache_line) std::atomic<std::uint64_t> put;
    alignas(cache_line) std::atomic<std::uint64_t> taken;
  };

  Ring(Counters& counters, std::span<std::byte> room) : m_counters(&counters), m_room(room) {}

  /// Bounded even if a CPU kernel's stray write has hit the counters.
  [[nodiscard]] std::size_t size() const {
    return std::min<std::size_t>(m_counters->put - m_counters->taken, m_room.size());
  }
  [[nodiscard]] bool is_full() const { return size() == m_room.size(); }
  /// After taking so many bytes: whether the writer may be waiting for room.
  [[nodiscard]] bool was_full_before(std::size_t taken) const {
    return size() + taken >= m_room.size();
  }

  /// Both return how many bytes they moved.
  std::size_t put(std::span<const std::byte> source) {
    const std::size_t count = std::min(source.size(), m_room.size() - size());
    for (source = source.first(count); !source.empty();) {
      const std::span<std::byte> stretch = stretch_at(m_counters->put, source.size());
      std::memcpy(stretch.data(), source.data(), stretch.size());
      source = source.subspan(stretch.size());
      m_counters->put += stretch.size();
    }
    return count;
  }
  std::size_t take(std::span<std::byte> destination) {
    const std::size_t count = std::min(destination.size(), size());
    for (destination = destination.first(count); !destination.empty();) {
      const std::span<std::byte> stretch = stretch_at(m_counters->taken, destination.size());
      std::memcpy(destination.data(), stretch.data(), stretch.size());
      destination = destination.subspan(stretch.size());
      m_counters->taken += stretch.size();
    }
    return count;
  }

 private:
  [[nodiscard]] std::span<std::byte> stretch_at(std::uint64_t position, std::size_t most) const {
    // The other end can begin on one stretch while this one copies the next.
    constexpr std::size_t longest = std::size_t{32} << 10U;
    const std::span<std::byte> rest = m_room.subspan(position % m_room.size());
    return rest.first(std::min({most, longest, rest.size()}));
  }

  Counters* m_counters;
  std::span<std::byte> m_room;
};

}  // namespace portune::worker::splitting
