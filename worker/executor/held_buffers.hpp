// What a run sees of a workload's buffers on one device. Their owner derives from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "portune/workload.hpp"
#include "worker/executor/elements.hpp"

namespace portune::worker {

/// Before and after each buffer. It covers a stray row of a wide image, and keeps the alignment.
inline constexpr std::size_t guard_bytes = std::size_t{64} << 10U;

/// What each of a buffer's guard zones holds.
[[nodiscard]] Bytes guard_zone(BufferId id, ElementType type);

/// Describes the first difference between a buffer with its guard zones and what they should hold.
[[nodiscard]] std::optional<std::string> describe_trespass(const Buffer& buffer, const Bytes& now,
                                                           const Bytes& image);

class HeldBuffers {
 public:
  [[nodiscard]] const Declaration& declaration() const { return m_declaration; }
  [[nodiscard]] Range part() const { return m_part; }
  [[nodiscard]] Range held(BufferId id) const;
  /// Indexed by BufferId, and reflecting swaps.
  [[nodiscard]] std::span<Memory* const> live() const { return m_live; }

  void exchange(BufferId first, BufferId second);
  /// Goes back to what `live` gave earlier.
  void undo_swaps(const std::vector<Memory*>& earlier) { m_live = earlier; }
  Milliseconds read(BufferId id, std::size_t offset, std::span<std::byte> destination);
  Milliseconds write(BufferId id, std::size_t offset, std::span<const std::byte> source);
  [[nodiscard]] Bytes read_all(BufferId id);

 protected:
  HeldBuffers(Device& device, const Declaration& declaration, Range part)
      : m_device(device),
        m_declaration(declaration),
        m_part(part),
        m_live(declaration.buffers.size()) {}

  [[nodiscard]] Device& device() const { return m_device; }
  [[nodiscard]] std::size_t held_bytes(BufferId id) const;
  void set_part(Range part) { m_part = part; }
  void set_live(BufferId id, Memory& memory) { m_live[id] = &memory; }

 private:
  void require_within(BufferId id, std::size_t offset, std::size_t bytes) const;

  Device& m_device;
  const Declaration& m_declaration;
  Range m_part;
  std::vector<Memory*> m_live;
};

}  // namespace portune::worker
