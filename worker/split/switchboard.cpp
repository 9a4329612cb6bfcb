#include "worker/split/switchboard.hpp"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <ctime>
#include <tuple>

#include "core/error.hpp"

namespace portune::worker::splitting {
namespace {

/// Most halos fit a ring whole. In a job of many parts, the rings of one stay within 32 MiB.
std::size_t ring_bytes_for(std::size_t parts) {
  constexpr std::size_t kibibyte = 1024;
  return std::clamp(std::bit_floor(16 * kibibyte * kibibyte / parts), 64 * kibibyte,
                    kibibyte * kibibyte);
}

}  // namespace

void Seat::wake() {
  if (m_asleep != 0 && m_asleep.exchange(0) != 0) {
    syscall(SYS_futex, &m_asleep, FUTEX_WAKE, 1, nullptr, nullptr, 0);
  }
}

// std::atomic::wait has no time limit, and does not reach other processes.
void Seat::sleep(Seconds at_most) {
  const std::ldiv_t time =
      std::ldiv(std::chrono::ceil<std::chrono::nanoseconds>(at_most).count(), std::nano::den);
  const timespec limit{time.quot, time.rem};
  syscall(SYS_futex, &m_asleep, FUTEX_WAIT, 1, &limit, nullptr, 0);
}

Switchboard::Switchboard(const std::vector<std::uint32_t>& ranks, std::uint32_t own_rank,
                         std::optional<int> segment)
    : m_ring_bytes(ring_bytes_for(ranks.size())), m_attachment(nullptr, shmdt) {
  std::size_t local = 0;
  for (const std::uint32_t rank : ranks) {
    m_berths.push_back(rank == own_rank ? std::optional(local++) : std::nullopt);
  }
  const std::size_t bytes = ring_offset(2 * local * parts());
  m_segment = segment ? *segment : shmget(IPC_PRIVATE, bytes, IPC_CREAT | SHM_NORESERVE | 0600);
  void* const address = m_segment < 0 ? MAP_FAILED : shmat(m_segment, nullptr, 0);
  // Linux lets others attach a segment that is marked for removal, so no kill can leave it behind.
  if (!segment && m_segment >= 0) {
    shmctl(m_segment, IPC_RMID, nullptr);
  }
  if (address == MAP_FAILED) {
    throw_errno("cannot share memory between a rank and its executors");
  }
  m_attachment.reset(address);
  m_memory = {static_cast<std::byte*>(address), bytes};
}

template <class T>
T& Switchboard::at(std::size_t offset) const {
  return *static_cast<T*>(static_cast<void*>(&m_memory[offset]));
}

std::atomic<bool>& Switchboard::rank_is_asleep() const { return at<std::atomic<bool>>(0); }

Seat& Switchboard::seat(std::size_t part) const {
  return at<Seat>(cache_line + part * sizeof(Seat));
}

Ring Switchboard::ring(std::size_t from, std::size_t to) const {
  const std::size_t offset =
      ring_offset(is_local(from) ? 2 * (*m_berths[from] * parts() + to)
                                 : 2 * (m_berths[to].value() * parts() + from) + 1);
  const std::size_t room = offset + sizeof(Ring::Counters);
  constexpr std::size_t smallest_page = 4096;
  for (std::size_t page = 0; page < m_ring_bytes; page += smallest_page) {
    std::ignore = at<std::atomic<std::byte>>(room + page).load();
  }
  return {at<Ring::Counters>(offset), m_memory.subspan(room, m_ring_bytes)};
}

std::size_t Switchboard::ring_offset(std::size_t number) const {
  return cache_line + parts() * sizeof(Seat) + number * (sizeof(Ring::Counters) + m_ring_bytes);
}

}  // namespace portune::worker::splitting
