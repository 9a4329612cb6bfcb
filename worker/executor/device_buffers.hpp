// A workload's buffers on one device, each between guard zones and with a copy to restore from.
#pragma once

#include <memory>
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

/// Throws InputError unless the device has room for the buffers and for the copies that checking
/// them needs.
void require_room(const Declaration& declaration, const DeviceInfo& device);

class DeviceBuffers {
 public:
  /// Holds what `part` needs of each buffer.
  DeviceBuffers(Device& device, const Declaration& declaration, Range part);

  [[nodiscard]] Range part() const { return m_part; }
  [[nodiscard]] Range held(BufferId id) const;
  /// Indexed by BufferId, and reflecting swaps.
  [[nodiscard]] std::span<Memory* const> live() const { return m_live; }

  /// Sets what every run starts from. `whole` is the whole buffer, not just the part held.
  /// `overwritten` says that a run's outcome does not depend on it, so timed runs need no
  /// restoring.
  void set_initial(BufferId id, std::span<const std::byte> whole, bool overwritten);
  [[nodiscard]] Elements initial(BufferId id) const;

  /// Which buffers to put back: those that a run both reads and changes, or all that it may change.
  enum class Restore : std::uint8_t { consumed, writable };
  void restore(Restore which);

  void exchange(BufferId first, BufferId second);
  Milliseconds read(BufferId id, std::size_t offset, std::span<std::byte> destination);
  Milliseconds write(BufferId id, std::size_t offset, std::span<const std::byte> source);
  [[nodiscard]] Bytes read_all(BufferId id);
  /// Copies inputs in and outputs out as an application would, to see how long that takes.
  [[nodiscard]] Milliseconds time_transfers();

  /// Describes the first change to a guard zone or a read-only buffer; nothing if there is none.
  [[nodiscard]] std::optional<std::string> find_trespass();
  /// False if a stray write has reached the copies that buffers are restored from.
  [[nodiscard]] bool copies_are_intact();

 private:
  struct Slot {
    const Buffer& buffer;
    /// The initial contents with both guard zones, on the host and on the device.
    Bytes image;
    std::unique_ptr<Memory> copy;
    std::unique_ptr<Memory> live;
    bool overwritten = false;
  };

  [[nodiscard]] std::vector<Agreement> protected_stretches() const;
  [[nodiscard]] std::size_t held_bytes(BufferId id) const;
  void require_within(BufferId id, std::size_t offset, std::size_t bytes) const;

  Device& m_device;
  const Declaration& m_declaration;
  Range m_part;
  std::vector<Slot> m_slots;
  std::vector<Memory*> m_live;
};

}  // namespace portune::worker
