// A workload's buffers on one device, each between guard zones and with a copy to restore from.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "worker/executor/held_buffers.hpp"

namespace portune::worker {

/// Throws InputError unless the device has room for the buffers and for the copies that checking
/// them needs.
void require_room(const Declaration& declaration, const DeviceInfo& device);

/// What a run did wrong.
struct Flaw {
  std::string description;
  /// Where it shows, if that is in or beside a buffer.
  std::optional<BufferId> buffer;
};

class DeviceBuffers : public HeldBuffers {
 public:
  /// Holds what `part` needs of each buffer.
  DeviceBuffers(Device& device, const Declaration& declaration, Range part);

  /// Sets what every run starts from. `whole` is the whole buffer, not just the part held.
  /// `overwritten` says that a run's outcome does not depend on it, so timed runs need no
  /// restoring.
  void set_initial(BufferId id, std::span<const std::byte> whole, bool overwritten);
  [[nodiscard]] Elements initial(BufferId id) const;

  /// Which buffers to put back: those that a run both reads and changes, or all that it may change.
  enum class Restore : std::uint8_t { consumed, writable };
  void restore(Restore which);

  /// Copies inputs in and outputs out as an application would, to see how long that takes.
  [[nodiscard]] Milliseconds time_transfers();

  /// The first change to a guard zone or a read-only buffer; nothing if there is none.
  [[nodiscard]] std::optional<Flaw> find_trespass();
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

  std::vector<Slot> m_slots;
};

}  // namespace portune::worker
